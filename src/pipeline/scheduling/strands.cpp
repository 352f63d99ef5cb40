#include "pipeline/scheduling/strands.hpp"

namespace tomeglot {
namespace {

/// Where the strand that starts at `first` ends, within a chapter that ends at `end`.
size_t end_of_strand(const WorkState& work, size_t first, size_t end, double usual) {
  constexpr double k_shortest = 0.5;
  constexpr double k_longest = 1.25;
  size_t plain_cut = first + 1;
  std::optional<size_t> scene_cut;
  double length = 0;
  for (size_t next = first + 1; next <= end; ++next) {
    length += work.tally(next - 1).source_length;
    if (length > k_longest * usual) {
      return scene_cut.value_or(plain_cut);
    }
    plain_cut = length <= usual ? next : plain_cut;
    if (next < end && length >= k_shortest * usual && work.options().starts_scene(work.chunk(next).segments.front())) {
      scene_cut = next;
    }
  }
  return end;
}

}  // namespace

std::vector<bool> find_strands(const WorkState& work, size_t translators) {
  constexpr double k_strands_for_each_translator = 2;
  double total = 0;
  for (size_t index = 0; index < work.size(); ++index) {
    total += work.options().chapters.contains(work.chunk(index).chapter) ? work.tally(index).source_length : 0;
  }
  const double usual = total / k_strands_for_each_translator / static_cast<double>(translators);
  std::vector<bool> starts(work.size());
  for (size_t first = 0, end = 0; first < work.size();) {
    while (end < work.size() && work.chunk(end).chapter == work.chunk(first).chapter) {
      ++end;
    }
    starts[first] = true;
    first = translators > 1 ? end_of_strand(work, first, end, usual) : end;
  }
  return starts;
}

}  // namespace tomeglot
