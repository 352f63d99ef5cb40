#include "pipeline/checker.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "checks/names.hpp"
#include "pipeline/scheduling/work_state.hpp"
#include "story/cast.hpp"

namespace tomeglot {
namespace {

std::vector<Finding> doubts_about(const Segment& segment, const Sample& sample) {
  std::vector<Finding> doubts = find_doubts(sample);
  if (segment.edit != 0) {
    std::erase_if(doubts, blames_a_model);
  }
  return doubts;
}

}  // namespace

Sample Checker::sample(std::string_view source, std::string_view translation) const {
  return {plain_text(source), plain_text(translation), languages, length_ratio, &glossary, narrator};
}

size_t Checker::count_wrong_names(const Segment& segment, std::string_view translation) const {
  return inspect_names(sample(segment.source, translation)).faults.size();
}

void Checker::check(Segment& segment) const {
  if (!segment.text.empty()) {
    std::erase_if(segment.findings, is_doubt);
    std::ranges::move(doubts_about(segment, sample(segment.source, segment.text)),
                      std::back_inserter(segment.findings));
  }
}

std::vector<Finding> Checker::doubts_again(const Segment& segment) const {
  Sample again = sample(segment.source, segment.text);
  again.length_ratio.reset();
  return doubts_about(segment, again);
}

Checker checker_at(size_t chunk, const Character& narrator, const WorkState& work, const LanguagePair& languages,
                   const Glossary& glossary) {
  return {languages, glossary, work.length_ratio(chunk), narrator.gender};
}

bool renew_doubts(Segment& segment, const std::vector<Finding>& doubts) {
  size_t changes = std::erase_if(segment.findings, [&](const Finding& old) {
    return is_doubt(old) && old.kind != FindingKind::length && std::ranges::count(doubts, old) == 0;
  });
  for (const Finding& doubt : doubts) {
    if (std::ranges::count(segment.findings, doubt) < std::ranges::count(doubts, doubt)) {
      segment.findings.push_back(doubt);
      ++changes;
    }
  }
  return changes > 0;
}

}  // namespace tomeglot
