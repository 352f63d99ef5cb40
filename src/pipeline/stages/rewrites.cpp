#include <algorithm>

#include "book/tags.hpp"
#include "pipeline/briefing.hpp"
#include "pipeline/prose.hpp"
#include "pipeline/renames/narrowing.hpp"
#include "pipeline/stages/stages.hpp"
#include "pipeline/words.hpp"
#include "util/strings.hpp"

// The correction, the amendment, and the classic mode's proofreading: the model writes whole paragraphs again.
namespace tomeglot {
namespace {

bool is_about_names(const Finding& finding) {
  return is_amendment(finding) || is_one_of(finding.kind, "name gender");
}

std::string notes_on(const Segment& segment, Task task) {
  std::vector<std::string> notes;
  for (const Finding& finding : segment.findings) {
    if (task == Task::amend ? is_about_names(finding) : is_correctable(finding)) {
      notes.push_back(finding.message);
    }
  }
  return join(notes, "; ");
}

std::string with_names_of(const Turn& turn, const Segment& segment, std::string_view text, std::string_view other,
                          Agreement agreement) {
  const Inflector inflector(turn.setting().languages.target);
  const NameWords names(turn.setting().glossary.find_in(plain_text(segment.source)), inflector);
  return take_name_changes(text, other, names, agreement);
}

/// A model that mends one name may spoil the next, which it had right before.
std::string with_names_restored(const Turn& turn, const Segment& segment, const std::string& rewrite) {
  const size_t wrong = turn.checker().count_wrong_names(segment, rewrite);
  const std::string restored =
      wrong > 0 ? with_names_of(turn, segment, rewrite, segment.text, Agreement::none) : rewrite;
  return wrong > 0 && turn.checker().count_wrong_names(segment, restored) < wrong ? restored : rewrite;
}

size_t count_wrong_names(const Turn& turn) {
  size_t count = 0;
  for (size_t index = 0; index < turn.size(); ++index) {
    count += std::ranges::count(turn.segment(index).findings, "name", &Finding::kind);
  }
  return count;
}

void take_rewritten_line(Turn& turn, Segment& segment, const Rendering& line) {
  const bool is_correction = turn.job().task == Task::correct;
  const std::string reason = is_correction ? notes_on(segment, Task::correct) : "";
  const bool is_worse = line.misplaced || (line.flaw && std::ranges::count(segment.findings, *line.flaw) == 0);
  if (!is_worse && turn.improve(segment, with_names_restored(turn, segment, line.text), reason)) {
    std::erase_if(segment.findings, [&](const Finding& finding) { return is_correction && finding.kind == k_note; });
  } else if (!line.misplaced && std::ranges::count(segment.findings, "name", &Finding::kind) > 0) {
    turn.improve(segment, with_names_of(turn, segment, segment.text, line.text, Agreement::none), reason);
  }
}

/// With a `problem`, what the model was asked for is left to a person.
void end_amendment(Segment& segment, const std::string& problem) {
  for (Finding& finding : segment.findings) {
    if (is_amendment(finding) && !problem.empty()) {
      finding = {"agreement", fmt::format("{} ({})", finding.message, problem)};
    }
  }
  std::erase_if(segment.findings, is_amendment);
  advance(segment, segment.step);
}

}  // namespace

Question ask_correction(const Turn& turn) {
  std::vector<std::string> notes;
  for (size_t index = 0; index < turn.size(); ++index) {
    if (const std::string text = notes_on(turn.segment(index), turn.job().task); !text.empty()) {
      notes.push_back(fmt::format("Note on {}: {}", index + 1, text));
    }
  }
  PromptValues values = brief_scene(turn);
  values["notes"] = join(notes, "\n");
  // The reference pipeline corrects from the notes alone.
  values["source"] = turn.options().is_classic() && turn.job().task == Task::correct ? "" : list_sources(turn);
  return ask_for_prose(turn, "correct", std::move(values), turn.collect(&Segment::text));
}

Question ask_classic_proofreading(const Turn& turn) {
  return ask_for_prose(turn, "proofread-classic", {{"people", brief_people(turn)}}, turn.collect(&Segment::text));
}

/// A rewrite that changes nothing or makes things worse is not asked for again. Its notes stay as findings.
/// A wrong name is no matter of opinion, so that is asked for again as long as the model shows that it is trying.
void take_rewrite(Turn& turn, const Answer& answer) {
  const bool is_correction = turn.job().task == Task::correct;
  const Step next = is_correction ? Step::proofread : Step::done;
  if (!answer) {
    turn.fail(answer.error(), next);
    return;
  }
  const std::vector<Rendering> lines = read_prose(turn, answer);
  const std::vector<std::string> before = turn.collect(&Segment::text);
  const size_t wrong_before = count_wrong_names(turn);
  std::vector<size_t> answered;
  for (size_t index = 0; index < turn.size(); ++index) {
    if (!lines[index].defect.empty() && lines[index].text != before[index]) {
      turn.spend_try(turn.segment(index), lines[index].defect, next);
    } else {
      take_rewritten_line(turn, turn.segment(index), lines[index]);
      answered.push_back(index);
    }
  }
  const bool has_mended_names = count_wrong_names(turn) < wrong_before;
  for (const size_t index : answered) {
    Segment& segment = turn.segment(index);
    const bool deserves_another_try = is_correction && (has_mended_names || lines[index].text != before[index]) &&
                                      std::ranges::count(segment.findings, "name", &Finding::kind) > 0;
    if (!deserves_another_try || ++segment.tries >= turn.options().tries) {
      advance(segment, next);
    }
  }
}

/// The paragraph may have been read by an editor, so only its names and their agreement are taken.
void take_amendment(Turn& turn, const Answer& answer) {
  if (!answer && turn.halve_if_too_large(answer.error())) {
    return;
  }
  const std::vector<Rendering> lines = read_prose(turn, answer);
  for (size_t index = 0; index < turn.size(); ++index) {
    Segment& segment = turn.segment(index);
    const Rendering& line = lines[index];
    const bool is_regendered = std::ranges::count(segment.findings, k_regendered, &Finding::kind) > 0;
    const Agreement agreement = is_regendered ? Agreement::anywhere : Agreement::near_names;
    if (words_in(line.text) == words_in(segment.text) ||
        (line.is_usable() && turn.improve(segment, with_names_of(turn, segment, segment.text, line.text, agreement),
                                          notes_on(segment, Task::amend)))) {
      end_amendment(segment, "");
    } else if (line.is_usable()) {
      end_amendment(segment, "the model's changes went beyond that, and were not taken");
    } else {
      const std::string problem = line.misplaced ? "the reply has paragraphs out of place" : line.defect;
      turn.complain(problem);
      if (++segment.tries >= turn.options().tries) {
        end_amendment(segment, problem);
      }
    }
  }
}

}  // namespace tomeglot
