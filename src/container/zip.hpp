#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

struct zip;

namespace tomeglot {

/// A zip archive in memory. Nothing is ever unpacked to disk.
class ZipArchive {
 public:
  /// Errors call it `name`.
  ZipArchive(std::string bytes, std::string name);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;
  ~ZipArchive();

  bool contains(const std::string& entry) const;

  /// Refuses to expand more than 256 MiB over all calls.
  std::optional<std::string> read(const std::string& entry);

  /// A copy with some entries replaced. The others keep their order and their compressed bytes, and all keep their
  /// dates, so the same content always gives the same file.
  std::string rewritten(const std::map<std::string, std::string>& replacements) const;

 private:
  std::string m_bytes;
  std::string m_name;
  zip* m_archive;
  size_t m_expanded = 0;
};

}  // namespace tomeglot
