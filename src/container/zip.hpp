#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct zip;

namespace tomeglot {

/// A zip archive in memory. Nothing is ever unpacked to disk.
class ZipArchive {
 public:
  /// `bytes` must outlive it. Errors call it `name`. One that is past a limit is refused here.
  ZipArchive(std::string_view bytes, std::string name);
  ZipArchive(std::string&& bytes, std::string name) = delete;

  const std::string& name() const { return m_name; }
  bool contains(const std::string& entry) const;

  /// The entry whose name differs at most in case, or in how its accents are encoded.
  std::optional<std::string> find_like(const std::string& entry) const;

  /// The files, in their order.
  std::vector<std::string> entries() const;

  /// Throws if these would together expand past the limit on text.
  void require_room_for(std::span<const std::string> entries) const;

  /// Nothing if there is no such entry. None may expand past the limit on text.
  std::optional<std::string> read(const std::string& entry) const;

  /// A copy with some entries replaced. The others keep their order and their compressed bytes, and all keep their
  /// dates, so the same content always gives the same file.
  std::string rewritten(const std::map<std::string, std::string>& replacements) const;

 private:
  std::string_view m_bytes;
  std::string m_name;
  std::unique_ptr<zip, void (*)(zip*)> m_archive;
  std::map<std::string, std::string> m_by_folded_name;
};

struct ZipEntry {
  std::string name;
  std::string content;
};

/// A new archive, with fixed dates. `mimetype` is stored as it is, as EPUB demands, and so are bitmaps.
std::string pack_zip(std::span<const ZipEntry> entries);

}  // namespace tomeglot
