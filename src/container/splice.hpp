#pragma once

#include <map>
#include <string>
#include <string_view>

#include "util/byte_range.hpp"

namespace tomeglot {

/// Changes to a file, by the ranges of its original bytes. Every byte outside them is kept.
///
/// Ranges may nest, and then the outer one wins. It can be made from `read`, so a paragraph that is rewritten keeps
/// the alt text that was translated inside it.
class Splicer {
 public:
  explicit Splicer(std::string_view bytes) : m_bytes(bytes) {}

  std::string_view original() const { return m_bytes; }

  void replace(ByteRange range, std::string bytes) { m_changes[range] = std::move(bytes); }

  /// After what was inserted there before.
  void insert(size_t at, std::string_view bytes) { m_changes[{at, at}] += bytes; }

  /// With the changes that lie within.
  std::string read(ByteRange range) const;

  std::string result() const { return read({0, m_bytes.size()}); }

 private:
  /// Of those that begin at one place, an insertion comes first and then the longest.
  struct ReadingOrder {
    bool operator()(ByteRange first, ByteRange second) const;
  };

  std::string_view m_bytes;
  std::map<ByteRange, std::string, ReadingOrder> m_changes;
};

}  // namespace tomeglot
