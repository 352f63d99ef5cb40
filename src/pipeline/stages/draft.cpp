#include <algorithm>
#include <cmath>

#include "book/tags.hpp"
#include "pipeline/briefing.hpp"
#include "pipeline/chunker.hpp"
#include "pipeline/prose.hpp"
#include "pipeline/stages/stages.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void keep(Turn& turn, Segment& segment, const Rendering& rendering, const std::string& reason) {
  std::erase_if(segment.findings,
                [](const Finding& old) { return is_one_of(old.kind, "tags alignment fallback untranslated"); });
  segment.draft = rendering.text;
  turn.revise(segment, rendering.text, reason);
  if (rendering.flaw) {
    segment.findings.push_back(*rendering.flaw);
  }
  if (turn.job().route == k_fallback) {
    segment.findings.push_back(
        {"fallback", "the translator failed here, so the proofreader drafted it: " + turn.model()});
  }
}

bool split_lone_paragraph(Turn& turn) {
  constexpr size_t k_shortest_split = 200;
  const Segment& segment = turn.segment(0);
  if (!segment.text.empty() || plain_length(segment.source) < k_shortest_split) {
    return false;
  }
  const std::vector<Segment> parts = split_segment(segment, 2);
  std::vector<Segment>& segments = turn.chunk().segments;
  const size_t at = turn.job().segments[0];
  segments.insert(segments.erase(segments.begin() + static_cast<ptrdiff_t>(at)), parts.begin(), parts.end());
  halve(turn.chunk(), {at, at + parts.size() - 1});
  return parts.size() > 1;
}

/// Returns what is wrong, if the segment has to be asked for again.
std::optional<std::string> take_line(Turn& turn, Segment& segment, const Rendering& rendering) {
  const bool has_earlier_try = !segment.text.empty();
  if (rendering.is_usable() && !(has_earlier_try && rendering.flaw)) {
    keep(turn, segment, rendering, "");
  }
  const bool is_last_try = segment.tries + 1 >= turn.options().tries;
  if (has_earlier_try || (rendering.is_usable() && (!rendering.flaw || is_last_try))) {
    advance(segment, Step::measure);
    return std::nullopt;
  }
  if (!rendering.defect.empty()) {
    return rendering.defect;
  }
  return rendering.flaw && !rendering.misplaced ? rendering.flaw->message : "the reply has paragraphs out of place";
}

void spend_try(const Turn& turn, Segment& segment, const std::string& problem) {
  if (++segment.tries >= turn.options().tries + (turn.options().has_second_model ? 1 : 0)) {
    std::erase_if(segment.findings, [](const Finding& old) { return old.kind == "untranslated"; });
    segment.findings.push_back({"untranslated", problem});
    advance(segment, Step::failed);
  }
}

}  // namespace

Question ask_draft(const Turn& turn) {
  PromptValues values = brief_scene(turn);
  // After two failures the story itself is a suspect: it may be what the model refuses, or what does not fit.
  if (turn.job().tries < 2) {
    add_story(turn, values);
  }
  return ask_for_prose(turn, "draft", std::move(values), turn.collect(&Segment::source));
}

void take_draft(Turn& turn, const Answer& answer) {
  if (!answer &&
      (turn.halve_if_too_large(answer.error()) || (is_too_large(answer.error()) && split_lone_paragraph(turn)))) {
    return;
  }
  const std::vector<Rendering> renderings = read_prose(turn, answer);
  // A model that has lost its place in a list does so again, so such a list is halved at once.
  const bool is_lost = std::ranges::count_if(
                           renderings, [](const Rendering& line) { return line.misplaced && line.defect.empty(); }) > 3;
  // One paragraph can spoil a whole reply. So after the first try, only a paragraph that fails alone spends one, and
  // the others are halved until they are alone.
  const bool spends_tries = turn.size() == 1 || (turn.job().tries == 0 && turn.options().tries > 1 && !is_lost);
  std::vector<size_t> failed;
  for (size_t index = 0; index < turn.size(); ++index) {
    if (const auto problem = take_line(turn, turn.segment(index), renderings[index])) {
      turn.complain(*problem);
      failed.push_back(turn.job().segments[index]);
      if (spends_tries) {
        spend_try(turn, turn.segment(index), *problem);
      }
    }
  }
  if (!spends_tries) {
    halve(turn.chunk(), failed);
  }
}

/// Half a block that was of the wrong length is redone once, and the closer try is kept.
void take_redraft(Turn& turn, const Answer& answer) {
  const std::vector<Rendering> renderings = read_prose(turn, answer);
  const auto is_sound = [](const Rendering& rendering) { return rendering.is_usable() && !rendering.flaw; };
  double first_error = 0;
  double second_error = 0;
  for (size_t index = 0; index < turn.size(); ++index) {
    const Segment& segment = turn.segment(index);
    const double expected = static_cast<double>(plain_length(segment.source)) * turn.length_ratio().value_or(1);
    first_error += static_cast<double>(plain_length(segment.draft)) - expected;
    second_error +=
        static_cast<double>(plain_length(is_sound(renderings[index]) ? renderings[index].text : segment.draft)) -
        expected;
    turn.complain(renderings[index].defect);
  }
  for (size_t index = 0; index < turn.size(); ++index) {
    Segment& segment = turn.segment(index);
    if (std::abs(second_error) < std::abs(first_error) && is_sound(renderings[index]) &&
        renderings[index].text != segment.text) {
      keep(turn, segment, renderings[index], "redone: the first draft of this block was of the wrong length");
    }
    advance(segment, Step::review);
  }
}

}  // namespace tomeglot
