#include <algorithm>

#include "book/tags.hpp"
#include "book/words.hpp"
#include "checks/meaning.hpp"
#include "pipeline/failures.hpp"
#include "pipeline/prompting/briefing.hpp"
#include "pipeline/replies/narrowing.hpp"
#include "pipeline/replies/prose.hpp"
#include "pipeline/stages/notes.hpp"
#include "pipeline/stages/stage_context.hpp"
#include "util/strings.hpp"

// The correction, the amendment, and the classic mode's proofreading: the model writes whole paragraphs again.
namespace tomeglot {
namespace {

bool is_about_names(const Finding& finding) {
  return is_amendment(finding) || finding.row().mender == Mender::both;
}

std::string notes_on(const Segment& segment, const Task* task) {
  std::vector<std::string> notes;
  for (const Finding& finding : segment.findings) {
    if (task == &k_amendment_task ? is_about_names(finding) : is_correctable(finding)) {
      notes.push_back(finding.message);
    }
  }
  return join(notes, "; ");
}

std::string with_names_of(const StageContext& context, const Segment& segment, std::string_view text,
                          std::string_view other, Agreement agreement) {
  const Inflector inflector(context.setup().languages.target);
  const NameWords names(context.setup().glossary.find_in(plain_text(segment.source)), inflector);
  return take_name_changes(text, other, names, agreement);
}

/// A model that mends one name may spoil the next, which it had right before.
std::string with_names_restored(const StageContext& context, const Segment& segment, const std::string& rewrite) {
  const size_t wrong = context.checker().count_wrong_names(segment, rewrite);
  const std::string restored =
      wrong > 0 ? with_names_of(context, segment, rewrite, segment.text, Agreement::none) : rewrite;
  return wrong > 0 && context.checker().count_wrong_names(segment, restored) < wrong ? restored : rewrite;
}

size_t count_wrong_names(const StageContext& context) {
  return sum_of(context.job().segments, [&](size_t index) {
    return std::ranges::count(context.chunk().segments[index].findings, FindingKind::name, &Finding::kind);
  });
}

void take_rewritten_line(StageContext& context, Segment& segment, const Rendering& line) {
  const bool is_correction = context.job().route.stage == Stage::correct;
  const std::string reason = is_correction ? notes_on(segment, context.job().task) : "";
  const std::string before = segment.text;
  // The classic proofreading has no source.
  const bool is_worse =
      line.misplaced || (line.flaw && std::ranges::count(segment.findings, *line.flaw) == 0) ||
      (!is_correction && alters_a_fact(plain_text(before), plain_text(line.text), context.setup().languages.target));
  if (!is_worse && context.improve(segment, with_names_restored(context, segment, line.text), reason)) {
    std::erase_if(segment.findings, [&](const Finding& finding) {
      return is_correction && finding.kind == FindingKind::note && is_dealt_with(finding.message, before, segment.text);
    });
  } else if (!line.misplaced && std::ranges::count(segment.findings, FindingKind::name, &Finding::kind) > 0) {
    context.improve(segment, with_names_of(context, segment, segment.text, line.text, Agreement::none), reason);
  }
}

/// With a `problem`, what the model was asked for is left to a person, or to the next run if it `is_unanswered`.
void end_amendment(Segment& segment, const std::string& problem, bool is_unanswered = false) {
  for (Finding& finding : segment.findings) {
    if (is_amendment(finding) && !problem.empty()) {
      finding = is_unanswered ? unanswered_amendment(finding, problem)
                              : Finding{FindingKind::agreement, fmt::format("{} ({})", finding.message, problem)};
    }
  }
  std::erase_if(segment.findings, is_amendment);
  advance(segment, segment.step);
}

Question ask_correction(const StageContext& context) {
  std::vector<std::string> notes;
  for (size_t index = 0; index < context.size(); ++index) {
    if (const std::string text = notes_on(context.segment(index), context.job().task); !text.empty()) {
      notes.push_back(fmt::format("Note on {}: {}", index + 1, text));
    }
  }
  PromptValues values = brief_scene(context);
  values["notes"] = join(notes, "\n");
  values["source"] = list_sources(context);
  return ask_for_prose(context, "correct", std::move(values), context.collect(&Segment::text));
}

/// The reference pipeline corrects from the notes alone.
Question ask_classic_correction(const StageContext& context) {
  Question question = ask_correction(context);
  question.values.erase("source");
  return question;
}

Question ask_classic_proofreading(const StageContext& context) {
  return ask_for_prose(context, "proofread-classic", {{"people", brief_people(context)}},
                       context.collect(&Segment::text));
}

/// A rewrite that changes nothing or makes things worse is not asked for again. Its notes stay as findings.
/// A wrong name is no matter of opinion, so that is asked for again as long as the model shows that it is trying.
void take_rewrite(StageContext& context, const Answer& answer) {
  const bool is_correction = context.job().route.stage == Stage::correct;
  if (!answer) {
    context.fail(answer.error());
    return;
  }
  const std::vector<Rendering> lines = read_prose(context, answer);
  const std::vector<std::string> before = context.collect(&Segment::text);
  const size_t wrong_before = count_wrong_names(context);
  std::vector<size_t> answered;
  for (size_t index = 0; index < context.size(); ++index) {
    if (!lines[index].defect.empty() && lines[index].text != before[index]) {
      context.spend_try(context.segment(index), lines[index].defect);
    } else {
      take_rewritten_line(context, context.segment(index), lines[index]);
      answered.push_back(index);
    }
  }
  const bool has_mended_names = count_wrong_names(context) < wrong_before;
  for (const size_t index : answered) {
    Segment& segment = context.segment(index);
    const bool deserves_another_try = is_correction && (has_mended_names || lines[index].text != before[index]) &&
                                      std::ranges::count(segment.findings, FindingKind::name, &Finding::kind) > 0;
    if (!deserves_another_try || ++segment.tries >= context.options().tries) {
      context.finish(segment);
    }
  }
}

/// The paragraph may have been read by an editor, so only its names and their agreement are taken.
void take_amendment(StageContext& context, const Answer& answer) {
  if (!answer && context.halve_if_too_large(answer.error())) {
    return;
  }
  const std::vector<Rendering> lines = read_prose(context, answer);
  const bool is_unanswered = !answer && !answer.error().is_about_the_text();
  for (size_t index = 0; index < context.size(); ++index) {
    Segment& segment = context.segment(index);
    const Rendering& line = lines[index];
    const bool is_regendered = std::ranges::count(segment.findings, FindingKind::regendered, &Finding::kind) > 0;
    const Agreement agreement = is_regendered ? Agreement::anywhere : Agreement::near_names;
    if (words_in(line.text) == words_in(segment.text) ||
        (line.is_usable() &&
         context.improve(segment, with_names_of(context, segment, segment.text, line.text, agreement),
                         notes_on(segment, context.job().task)))) {
      end_amendment(segment, "");
    } else if (line.is_usable()) {
      end_amendment(segment, "the model's changes went beyond that, and were not taken");
    } else {
      const std::string problem = line.misplaced ? "the reply has paragraphs out of place" : line.defect;
      context.complain(problem);
      if (++segment.tries >= context.options().tries) {
        end_amendment(segment, problem, is_unanswered);
      }
    }
  }
}

}  // namespace

extern const Task k_correction_task{ask_correction, take_rewrite};
extern const Task k_amendment_task{ask_correction, take_amendment};
extern const Task k_classic_correction_task{ask_classic_correction, take_rewrite};
extern const Task k_classic_proofreading_task{ask_classic_proofreading, take_rewrite};

}  // namespace tomeglot
