#include <algorithm>
#include <cmath>

#include "book/tags.hpp"
#include "pipeline/prompting/briefing.hpp"
#include "pipeline/replies/prose.hpp"
#include "pipeline/scheduling/chunker.hpp"
#include "pipeline/stages/stage_context.hpp"

namespace tomeglot {
namespace {

void keep(StageContext& context, Segment& segment, const Rendering& rendering, const std::string& reason) {
  std::erase_if(segment.findings, [](const Finding& old) { return old.row().finder == Finder::draft; });
  segment.draft = rendering.text;
  context.revise(segment, rendering.text, reason);
  if (rendering.flaw && !is_doubt(*rendering.flaw)) {  // the checks have found that one again
    segment.findings.push_back(*rendering.flaw);
  }
  if (context.job().route == k_fallback) {
    segment.findings.push_back(
        {FindingKind::fallback, "the translator failed here, so the proofreader drafted it: " + context.model()});
  }
}

bool split_lone_paragraph(StageContext& context) {
  constexpr size_t k_shortest_split = 200;
  const Segment& segment = context.segment(0);
  if (!segment.text.empty() || plain_length(segment.source) < k_shortest_split) {
    return false;
  }
  const std::vector<Segment> parts = split_segment(segment, 2);
  std::vector<Segment>& segments = context.chunk().segments;
  const size_t at = context.job().segments[0];
  segments.insert(segments.erase(segments.begin() + static_cast<ptrdiff_t>(at)), parts.begin(), parts.end());
  halve(context.chunk(), {at, at + parts.size() - 1});
  return parts.size() > 1;
}

/// Returns what is wrong, if the segment has to be asked for again.
std::optional<std::string> take_line(StageContext& context, Segment& segment, const Rendering& rendering) {
  const bool has_earlier_try = !segment.text.empty();
  if (rendering.is_usable() && !(has_earlier_try && rendering.flaw)) {
    keep(context, segment, rendering, "");
  }
  const bool is_last_try = segment.tries + 1 >= context.options().tries;
  if (has_earlier_try || (rendering.is_usable() && (!rendering.flaw || is_last_try))) {
    advance(segment, Step::measure);
    return std::nullopt;
  }
  if (!rendering.defect.empty()) {
    return rendering.defect;
  }
  return rendering.flaw && !rendering.misplaced ? rendering.flaw->message : "the reply has paragraphs out of place";
}

void spend_try(const StageContext& context, Segment& segment, const std::string& problem) {
  if (++segment.tries >= context.options().tries + (context.options().has_second_model ? 1 : 0)) {
    std::erase_if(segment.findings, [](const Finding& old) { return old.kind == FindingKind::untranslated; });
    segment.findings.push_back({FindingKind::untranslated, problem});
    advance(segment, Step::failed);
  }
}

Question ask_draft(const StageContext& context) {
  PromptValues values = brief_scene(context);
  // After two failures the story itself is a suspect: it may be what the model refuses, or what does not fit.
  if (context.job().tries < 2) {
    add_story(context, values);
  }
  return ask_for_prose(context, "draft", std::move(values), context.collect(&Segment::source));
}

void take_draft(StageContext& context, const Answer& answer) {
  if (!answer &&
      (context.halve_if_too_large(answer.error()) || (is_too_large(answer.error()) && split_lone_paragraph(context)))) {
    return;
  }
  const std::vector<Rendering> renderings = read_prose(context, answer);
  // A model that has lost its place in a list does so again, so such a list is halved at once.
  const bool is_lost = std::ranges::count_if(
                           renderings, [](const Rendering& line) { return line.misplaced && line.defect.empty(); }) > 3;
  // One paragraph can spoil a whole reply. So after the first try, only a paragraph that fails alone spends one, and
  // the others are halved until they are alone.
  const bool spends_tries =
      context.size() == 1 || (context.job().tries == 0 && context.options().tries > 1 && !is_lost);
  std::vector<size_t> failed;
  for (size_t index = 0; index < context.size(); ++index) {
    if (const auto problem = take_line(context, context.segment(index), renderings[index])) {
      context.complain(*problem);
      failed.push_back(context.job().segments[index]);
      if (spends_tries) {
        spend_try(context, context.segment(index), *problem);
      }
    }
  }
  if (!spends_tries) {
    halve(context.chunk(), failed);
  }
}

/// Half a block that was of the wrong length is redone once, and the closer try is kept.
void take_redraft(StageContext& context, const Answer& answer) {
  const std::vector<Rendering> renderings = read_prose(context, answer);
  const auto is_sound = [](const Rendering& rendering) { return rendering.is_usable() && !rendering.flaw; };
  double first_error = 0;
  double second_error = 0;
  for (size_t index = 0; index < context.size(); ++index) {
    const Segment& segment = context.segment(index);
    const double expected = static_cast<double>(plain_length(segment.source)) * context.length_ratio().value_or(1);
    first_error += static_cast<double>(plain_length(segment.draft)) - expected;
    second_error +=
        static_cast<double>(plain_length(is_sound(renderings[index]) ? renderings[index].text : segment.draft)) -
        expected;
    context.complain(renderings[index].defect);
  }
  for (size_t index = 0; index < context.size(); ++index) {
    Segment& segment = context.segment(index);
    if (std::abs(second_error) < std::abs(first_error) && is_sound(renderings[index]) &&
        renderings[index].text != segment.text) {
      keep(context, segment, renderings[index], "redone: the first draft of this block was of the wrong length");
    }
    advance(segment, Step::drafted);
  }
}

}  // namespace

extern const Task k_draft_task{ask_draft, take_draft};
extern const Task k_redraft_task{ask_draft, take_redraft};

}  // namespace tomeglot
