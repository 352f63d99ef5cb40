#include "pipeline/options.hpp"

#include <algorithm>
#include <limits>

#include "util/strings.hpp"

namespace tomeglot {

std::optional<ChapterSelection> ChapterSelection::parse(std::string_view text) {
  ChapterSelection selection;
  for (const std::string_view range : split(text, ',')) {
    const std::vector<std::string_view> ends = split(trim(range), '-');
    const auto first = parse_number<int>(trim(ends.front()));
    const auto last = ends.back().empty() ? std::numeric_limits<int>::max() : parse_number<int>(trim(ends.back()));
    if (ends.size() > 2 || !first || !last || *first < 1 || *last < *first) {
      return std::nullopt;
    }
    selection.ranges.emplace_back(*first, *last);
  }
  return selection;
}

bool ChapterSelection::contains(int chapter) const {
  return ranges.empty() || std::ranges::any_of(ranges, [&](const auto& range) {
           return chapter >= range.first && chapter <= range.second;
         });
}

bool PipelineOptions::runs(Stage stage) const {
  const Stage last = mode == Mode::glossary ? Stage::glossary : mode == Mode::draft ? Stage::draft : Stage::proofread;
  return !switched_off.contains(stage) && stage <= last;
}

std::vector<Route> PipelineOptions::routes() const {
  std::vector<Route> all{{Stage::draft, Role::translator},
                         k_naming,
                         {Stage::summary, is_classic() ? Role::translator : Role::proofreader},
                         {Stage::review, Role::proofreader},
                         {Stage::correct, Role::proofreader},
                         {Stage::proofread, Role::proofreader}};
  if (has_second_model) {
    all.push_back(k_fallback);
  }
  std::erase_if(all, [&](const Route& route) { return !runs(route.stage); });
  if (amends()) {
    all.push_back(k_amending);
  }
  return all;
}

}  // namespace tomeglot
