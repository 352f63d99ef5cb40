#include "audition/draft_trial.hpp"

#include <algorithm>

namespace tomeglot {

Proportion DraftTrial::flawed() const {
  Proportion share;
  for (const auto& [unit, paragraph] : paragraphs) {
    share.add(paragraph.text.empty() || !paragraph.findings.empty());
  }
  return share;
}

std::map<FindingKind, size_t> DraftTrial::findings_by_kind() const {
  std::map<FindingKind, size_t> counts;
  for (const auto& [unit, paragraph] : paragraphs) {
    for (const Finding& finding : paragraph.findings) {
      ++counts[finding.kind];
    }
  }
  return counts;
}

DraftTrial try_drafting(const TrialBench& bench, std::vector<Chunk> excerpts, std::optional<Seconds> limit) {
  ExcerptWork work(bench, Stage::draft, std::move(excerpts));
  DraftTrial trial{work.run(limit)};

  // The stage may have split a paragraph.
  std::map<UnitId, std::vector<Segment>> parts_by_unit;
  for (Segment& segment : work.segments()) {
    parts_by_unit[segment.unit].push_back(std::move(segment));
  }
  for (const auto& [unit, parts] : parts_by_unit) {
    const bool has_failed = std::ranges::count(parts, Step::failed, &Segment::step) > 0;
    if (!has_failed && std::ranges::count(parts, "", &Segment::text) > 0) {
      continue;
    }
    DraftedParagraph& paragraph = trial.paragraphs[unit];
    const std::string_view space = bench.setup.languages.target.spaces_between_sentences ? " " : "";
    paragraph.text = has_failed ? "" : join(parts, space, &Segment::text);
    for (const Segment& part : parts) {
      std::ranges::copy(part.findings, std::back_inserter(paragraph.findings));
    }
  }
  return trial;
}

}  // namespace tomeglot
