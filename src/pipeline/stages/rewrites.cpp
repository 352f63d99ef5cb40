#include <algorithm>

#include "pipeline/briefing.hpp"
#include "pipeline/prose.hpp"
#include "pipeline/stages/stages.hpp"
#include "util/strings.hpp"

// The correction, and the classic mode's proofreading: the model writes whole paragraphs again.
namespace tomeglot {
namespace {

std::string notes_on(const Segment& segment) {
  std::vector<std::string> notes;
  for (const Finding& finding : segment.findings) {
    if (is_correctable(finding)) {
      notes.push_back(finding.message);
    }
  }
  return join(notes, "; ");
}

}  // namespace

Question ask_correction(const Turn& turn) {
  std::vector<std::string> notes;
  for (size_t index = 0; index < turn.size(); ++index) {
    if (const std::string text = notes_on(turn.segment(index)); !text.empty()) {
      notes.push_back(fmt::format("Note on {}: {}", index + 1, text));
    }
  }
  // The reference pipeline corrects from the notes alone.
  return ask_for_prose(turn, "correct",
                       {{"glossary", brief_glossary(turn)},
                        {"people", brief_people(turn)},
                        {"source", turn.options().is_classic() ? "" : list_sources(turn)},
                        {"notes", join(notes, "\n")}},
                       turn.collect(&Segment::text));
}

Question ask_classic_proofreading(const Turn& turn) {
  return ask_for_prose(turn, "proofread-classic", {{"people", brief_people(turn)}}, turn.collect(&Segment::text));
}

/// A rewrite that changes nothing or makes things worse is not asked for again. Its notes stay as findings.
void take_rewrite(Turn& turn, const Answer& answer) {
  const bool is_correction = turn.job().task == Task::correct;
  const Step next = is_correction ? Step::proofread : Step::done;
  if (!answer) {
    turn.fail(answer.error(), next);
    return;
  }
  const std::vector<Rendering> renderings = read_prose(turn, answer);
  for (size_t index = 0; index < turn.size(); ++index) {
    Segment& segment = turn.segment(index);
    const auto& [text, defect, flaw, misplaced] = renderings[index];
    if (!defect.empty() && text != segment.text) {
      turn.spend_try(segment, defect, next);
      continue;
    }
    const bool is_worse = misplaced || (flaw && std::ranges::count(segment.findings, *flaw) == 0);
    if (!is_worse && turn.improve(segment, text, is_correction ? notes_on(segment) : "") && is_correction) {
      std::erase_if(segment.findings, [](const Finding& finding) { return finding.kind == k_note; });
    }
    advance(segment, next);
  }
}

}  // namespace tomeglot
