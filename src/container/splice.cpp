#include "container/splice.hpp"

#include <tuple>

namespace tomeglot {

bool Splicer::ReadingOrder::operator()(ByteRange first, ByteRange second) const {
  return std::tuple(first.begin, !first.empty(), second.end) < std::tuple(second.begin, !second.empty(), first.end);
}

std::string Splicer::read(ByteRange range) const {
  std::string result;
  size_t copied = range.begin;
  for (auto change = m_changes.lower_bound({copied, copied});
       change != m_changes.end() && change->first.begin <= range.end; ++change) {
    if (const auto& [changed, bytes] = *change; changed.begin >= copied && changed.end <= range.end) {
      result.append(ByteRange{copied, changed.begin}.in(m_bytes)).append(bytes);
      copied = changed.end;
    }
  }
  return result.append(ByteRange{copied, range.end}.in(m_bytes));
}

}  // namespace tomeglot
