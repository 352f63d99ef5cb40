#include <algorithm>

#include "book/tags.hpp"
#include "checks/meaning.hpp"
#include "pipeline/failures.hpp"
#include "pipeline/prompting/briefing.hpp"
#include "pipeline/prompting/schemas.hpp"
#include "pipeline/replies/numbered.hpp"
#include "pipeline/replies/prose.hpp"
#include "pipeline/stages/notes.hpp"
#include "pipeline/stages/stage_context.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// The review and the proofreading. The model only points, and code makes the change: asked to apply a list of fixes,
// a model misses some and rewords much else.
namespace tomeglot {
namespace {

struct Edit : ReviewNote {
  Segment* segment;
};

/// The only place where `words` stand whole. Where words are not spaced, any place is whole.
std::optional<size_t> find_once(std::string_view text, std::string_view words) {
  const auto joins = [](std::string_view left, std::string_view right) {
    const std::u32string before = to_utf32(left.substr(left.size() - std::min<size_t>(left.size(), 4)));
    const char32_t after = character_at(right, 0);
    return !before.empty() && is_letter(before.back()) && is_letter(after) && !is_unspaced(after);
  };
  std::optional<size_t> place;
  for (size_t at = text.find(words); at != std::string_view::npos; at = text.find(words, at + 1)) {
    if (!joins(text.substr(0, at), words) && !joins(words, text.substr(at + words.size()))) {
      if (place) {
        return std::nullopt;
      }
      place = at;
    }
  }
  return place;
}

/// What a model has had before it.
enum class Sight { translation, both };

/// A change of meaning needs the source's support, and without the source nothing may be reworded.
bool keeps_meaning(const StageContext& context, const Segment& segment, std::string_view changed, Sight sight) {
  const Sample before = context.sample(segment, segment.text);
  const std::string after = plain_text(changed);
  const Language& language = before.languages.target;
  return sight == Sight::both
             ? is_borne_out(before, after)
             : !alters_a_fact(before.translation, after, language) && !is_reworded(before.translation, after, language);
}

bool apply(StageContext& context, const Edit& edit, Sight sight) {
  std::string text = edit.segment->text;
  const auto at = edit.is_exact() ? find_once(text, edit.find) : std::nullopt;
  return at && keeps_meaning(context, *edit.segment, text.replace(*at, edit.find.size(), edit.replace), sight) &&
         context.improve(*edit.segment, text, edit.describe());
}

/// Of "notes", which also state a problem, or of "edits".
Json list_schema(const StageContext& context, std::string_view list) {
  constexpr size_t k_characters_for_each_edit = 300;
  const size_t length = plain_length(join(context.collect(&Segment::text), ""));
  Json fields = {{"paragraph", number_schema(context.size())}};
  if (list == "notes") {
    fields["problem"] = string_schema(k_longest_field);
  }
  fields["find"] = string_schema(k_longest_field);
  fields["replace"] = string_schema(k_longest_field);
  return array_schema(object_schema(fields), std::clamp<size_t>(length / k_characters_for_each_edit, 3, 40));
}

Question ask_for_edits(const StageContext& context, const std::string& prompt, const std::vector<std::string>& lists,
                       PromptValues values) {
  constexpr double k_least_for_a_list = 600;
  Json properties = Json::object();
  for (const std::string& list : lists) {
    properties[list] = list_schema(context, list);
  }
  values["paragraphs"] = write_numbered_lines(context.collect(&Segment::text));
  return {.prompt = prompt,
          .values = std::move(values),
          .schema = to_text(object_schema(properties)),
          .reply_tokens = context.source_tokens() * context.setup().budget.expansion +
                          k_least_for_a_list * static_cast<double>(lists.size())};
}

std::vector<Edit> edits_among(const StageContext& context, const Json& items) {
  return transformed(notes_among(items, context.collect(&Segment::source), context.collect(&Segment::text)),
                     [&](const ReviewNote& note) { return Edit{note, &context.segment(note.paragraph)}; });
}

/// Moves the segments on, unless the answer is to be asked for again.
std::optional<std::vector<Edit>> read_edits(StageContext& context, const Answer& answer, std::string_view list) {
  const auto items = answer.and_then([&](const std::string& reply) { return read_list(reply, list); });
  if (!items) {
    context.fail(items.error());
    return std::nullopt;
  }
  for (size_t index = 0; index < context.size(); ++index) {
    context.finish(context.segment(index));
  }
  return edits_among(context, *items);
}

bool mark_for_a_person(const Edit& note) {
  const std::optional<Finding> finding = note.for_a_person();
  if (finding) {
    std::erase_if(note.segment->findings, [&](const Finding& earlier) { return earlier.kind == finding->kind; });
    note.segment->findings.push_back(*finding);
  }
  return finding.has_value();
}

Question ask_review(const StageContext& context) {
  PromptValues values = brief_scene(context);
  values["source"] = list_sources(context);
  values["pairs"] = list_pairs(context);
  return context.options().review_proofreads()
             ? ask_for_edits(context, "review-and-proofread", {"notes", "edits"}, std::move(values))
             : ask_for_edits(context, "review", {"notes"}, std::move(values));
}

/// Returns whether the answer could be read.
bool take_notes(StageContext& context, const Answer& answer, bool applies_fixes) {
  const auto notes = read_edits(context, answer, "notes");
  for (const Edit& note : notes.value_or(std::vector<Edit>())) {
    if (mark_for_a_person(note) || note.says_nothing()) {
      continue;
    }
    if (!(applies_fixes && apply(context, note, Sight::both)) && (!note.problem.empty() || note.is_exact())) {
      note.segment->findings.push_back({FindingKind::note, keep_start(note.describe(), 3 * k_longest_field)});
      context.reopen_later_stages(*note.segment);
    }
  }
  return notes.has_value();
}

/// A paragraph that is to be corrected first keeps its proofreading for afterwards.
void take_edits_of_review(StageContext& context, const Json& items) {
  std::set<Segment*> due;
  for (size_t index = 0; index < context.size(); ++index) {
    if (next_step(context.segment(index), context.options()) == step_of(Stage::proofread)) {
      due.insert(&context.segment(index));
    }
  }
  for (const Edit& edit : edits_among(context, items)) {
    if (due.contains(edit.segment)) {
      apply(context, edit, Sight::both);
    }
  }
  for (Segment* segment : due) {
    forget_failure(*segment, Stage::proofread);
    advance(*segment, Step::done);
  }
}

void take_review(StageContext& context, const Answer& answer) {
  if (take_notes(context, answer, context.options().runs(Stage::correct)) && context.options().review_proofreads()) {
    read_list(*answer, "edits").map([&](const Json& items) { take_edits_of_review(context, items); });
  }
}

void take_classic_review(StageContext& context, const Answer& answer) {
  take_notes(context, answer, false);
}

Question ask_proofreading(const StageContext& context) {
  return ask_for_edits(context, "proofread", {"edits"}, {{"people", brief_people(context)}});
}

void take_proofreading(StageContext& context, const Answer& answer) {
  for (const Edit& edit : read_edits(context, answer, "edits").value_or(std::vector<Edit>())) {
    apply(context, edit, Sight::translation);
  }
}

}  // namespace

extern const Task k_review_task{ask_review, take_review};
extern const Task k_classic_review_task{ask_review, take_classic_review};
extern const Task k_proofreading_task{ask_proofreading, take_proofreading};

}  // namespace tomeglot
