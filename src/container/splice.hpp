#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tomeglot {

struct ByteRange {
  size_t begin = 0;
  size_t end = 0;

  std::string_view in(std::string_view bytes) const { return bytes.substr(begin, end - begin); }
};

/// New bytes for a range. An empty range is an insertion.
struct Splice {
  ByteRange range;
  std::string bytes;
};

/// The ranges may come in any order, and must not overlap. Every byte outside them is kept.
std::string apply_splices(std::string_view bytes, std::vector<Splice> splices);

}  // namespace tomeglot
