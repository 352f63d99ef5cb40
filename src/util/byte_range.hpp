#pragma once

#include <string_view>

namespace tomeglot {

struct ByteRange {
  size_t begin = 0;
  size_t end = 0;

  bool empty() const { return begin == end; }
  std::string_view in(std::string_view bytes) const { return bytes.substr(begin, end - begin); }
};

/// Where a view into `bytes` lies.
inline ByteRange range_of(std::string_view part, std::string_view bytes) {
  const auto begin = static_cast<size_t>(part.data() - bytes.data());
  return {begin, begin + part.size()};
}

}  // namespace tomeglot
