#include "container/splice.hpp"

#include <algorithm>

namespace tomeglot {

std::string apply_splices(std::string_view bytes, std::vector<Splice> splices) {
  std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return splice.range.begin; });
  std::string result;
  size_t copied = 0;
  for (const Splice& splice : splices) {
    result.append(ByteRange{copied, splice.range.begin}.in(bytes)).append(splice.bytes);
    copied = splice.range.end;
  }
  return result.append(bytes.substr(copied));
}

}  // namespace tomeglot
