#include "book/tags.hpp"
#include "pipeline/failures.hpp"
#include "pipeline/prompting/briefing.hpp"
#include "pipeline/prompting/schemas.hpp"
#include "pipeline/stages/stage_context.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_most_people = 12;
constexpr size_t k_most_things = 3;
constexpr size_t k_most_addresses = 8;
constexpr size_t k_longest_name = 40;
constexpr size_t k_longest_remark = 60;

// Given a free field, a small model writes what the person did. A server that ignores the schema may still send words.
constexpr std::string_view k_usual_speech = "ordinary";
constexpr std::array<std::string_view, 9> k_manners_of_speech{
    k_usual_speech, "dialect", "slang", "old-fashioned", "pompous", "coarse", "childish", "foreign accent", "stammer"};

size_t chapter_limit(const StageContext& context) {
  return context.setup().budget.summary_characters;
}

size_t book_limit(const StageContext& context) {
  return 2 * chapter_limit(context);
}

/// Cut short if the chunk was made for a larger context, or has already failed to fit.
std::string passage(const StageContext& context, std::string Segment::* field) {
  const std::string text =
      join(context.chunk().segments, "", [&](const Segment& segment) { return plain_text(segment.*field) + "\n"; });
  const Budget& budget = context.setup().budget;
  const double share = budget.expansion * static_cast<double>(budget.chunk_tokens) / budget.source_tokens(text) /
                       (1 + context.job().tries);
  return keep_start(trim(text), static_cast<size_t>(share * static_cast<double>(count_characters(text))));
}

/// The summary that a fold builds on, with the moment up to which that goes.
Episode fold_before(const StageContext& context) {
  const int end = context.job().folds_to;
  if (end == 0) {
    return context.memory().backstory().memory.fold.value_or(Episode{});
  }
  return {{context.moment().volume, end - k_chapters_in_a_fold, SIZE_MAX},
          latest_fold(context.work(), context.chunk().chapter)};
}

/// The last summary of each chapter that a fold adds.
std::string dozen_chapters(const StageContext& context) {
  const size_t limit = chapter_limit(context) * 2 / (2 + context.job().tries);
  const size_t next = context.job().folds_to == 0 ? 0 : context.job().chunk + 1;
  const Moment start = fold_before(context).until;
  std::string text;
  for (const Episode& chapter : context.memory().chapters_before(next, k_chapters_in_a_fold)) {
    text.insert(0, chapter.until > start ? keep_start(chapter.text, limit) + "\n" : "");
  }
  return std::string(trim(text));
}

std::string short_field(const Json& object, std::string_view name, size_t longest) {
  return keep_start(tidy_line(text_of(member(object, name))), longest);
}

std::string known_gender(const Json& value) {
  const Gender gender = parse_gender(text_of(value));
  return std::string(gender == Gender::unknown ? "" : k_genders[gender]);
}

std::vector<StoryFact> read_facts(const Json& reply) {
  std::vector<StoryFact> facts;
  std::set<std::string> people;
  for (const Json& person : member(reply, "people")) {
    const std::string name = short_field(person, "name", k_longest_name);
    if (!name.empty() && people.size() < k_most_people && people.insert(name).second) {
      facts.push_back({name, Trait::gender, known_gender(member(person, "gender"))});
      if (const std::string speech = short_field(person, "speech", k_longest_remark);
          !speech.empty() && speech != k_usual_speech) {
        facts.push_back({name, Trait::speech, speech});
      }
    }
  }
  const size_t most_subjects = people.size() + k_most_things;
  for (const Json& thing : member(reply, "things")) {
    const std::string name = keep_start(tidy_line(text_of(thing)), k_longest_name);
    if (!name.empty() && people.size() < most_subjects && people.insert(name).second) {
      facts.push_back({name, Trait::gender});
    }
  }
  const auto name_in = [](const Json& object, std::string_view field) {
    return short_field(object, field, k_longest_name);
  };
  if (const StoryFact narrator{name_in(reply, "narrator_name"), Trait::narrator,
                               known_gender(member(reply, "narrator"))};
      !narrator.who.empty() || !narrator.value.empty()) {
    facts.push_back(narrator);
  }
  std::set<std::pair<std::string, std::string>> pairs;
  for (const Json& address : member(reply, "addresses")) {
    const StoryFact fact{name_in(address, "speaker"), Trait::address, text_of(member(address, "form")),
                         name_in(address, "listener"),
                         member(address, "changed") == true ? Authority::turn : Authority::passage};
    if (!fact.who.empty() && !fact.whom.empty() && (fact.value == k_formal || fact.value == k_informal) &&
        pairs.size() < k_most_addresses && pairs.emplace(fact.who, fact.whom).second) {
      facts.push_back(fact);
    }
  }
  return facts;
}

/// Returns the reply, or null after a failure.
Json read_summary(StageContext& context, const Answer& answer) {
  Json reply = answer ? find_json(*answer) : Json();
  if (member(reply, "summary").is_string()) {
    return reply;
  }
  context.complain(answer ? "the reply is not JSON with a summary" : answer.error().message);
  ++context.chunk().summary_tries;
  return {};
}

bool is_settled(const StageContext& context, const Json& reply) {
  return !reply.is_null() || context.chunk().summary_tries >= context.options().tries;
}

void note_outcome(const StageContext& context, const Json& reply) {
  const bool is_fold = context.job().task == &k_fold_task;
  Chunk& chunk = context.chunk();
  for (Segment& segment : chunk.segments) {
    forget_failure(segment, Stage::summary, is_fold);
  }
  if (reply.is_null()) {
    chunk.segments.front().findings.push_back(StageFailure{Stage::summary, context.problem(), is_fold}.finding());
  }
  chunk.summary_tries = 0;
}

Question ask_summary(const StageContext& context) {
  const Json name = string_schema(k_longest_name);
  const Json gender = choice_schema({"male", "female", "unknown"});
  const Json person =
      object_schema({{"name", name},
                     {"gender", gender},
                     {"speech", choice_schema({k_manners_of_speech.begin(), k_manners_of_speech.end()})}});
  const Json address = object_schema({{"speaker", name},
                                      {"listener", name},
                                      {"form", choice_schema({k_formal, k_informal})},
                                      {"changed", {{"type", "boolean"}}}});
  const size_t limit = chapter_limit(context);
  // Models overshoot a limit, and the schema would then stop them in mid-word.
  return {.prompt = "summary",
          .values = {{"chapter_summary", brief_chapter(context)},
                     {"source", passage(context, &Segment::source)},
                     {"limit", std::to_string(limit * 3 / 4)}},
          .schema = to_text(object_schema({{"summary", string_schema(limit)},
                                           {"people", array_schema(person, k_most_people)},
                                           {"things", array_schema(name, k_most_things)},
                                           {"narrator", gender},
                                           {"narrator_name", name},
                                           {"addresses", array_schema(address, k_most_addresses)}})),
          .reply_tokens = static_cast<double>(limit + (k_most_people + k_most_addresses) * 2 * k_longest_name)};
}

/// The reference pipeline summarises a chunk after it is translated, and from both texts.
Question ask_classic_summary(const StageContext& context) {
  Question question = ask_summary(context);
  question.values["translation"] = passage(context, &Segment::text);
  return question;
}

void take_summary(StageContext& context, const Answer& answer) {
  const Json reply = read_summary(context, answer);
  if (!is_settled(context, reply)) {
    return;
  }
  const std::string text = short_field(reply, "summary", chapter_limit(context));
  context.chunk().summary = Summary{text.empty() ? brief_chapter(context) : text, read_facts(reply)};
  note_outcome(context, reply);
  context.memory().learn(context.job().chunk);
}

Question ask_fold(const StageContext& context) {
  return {.prompt = "book-summary",
          .values = {{"book_summary", fold_before(context).text},
                     {"source", dozen_chapters(context)},
                     {"limit", std::to_string(book_limit(context) * 3 / 4)}},
          .schema = to_text(object_schema({{"summary", string_schema(book_limit(context))}})),
          .reply_tokens = static_cast<double>(book_limit(context) + 100)};
}

void take_fold(StageContext& context, const Answer& answer) {
  const Json reply = read_summary(context, answer);
  if (is_settled(context, reply)) {
    const std::string text = short_field(reply, "summary", book_limit(context));
    context.work().book_summaries()[context.job().folds_to] =
        text.empty() ? keep_end(tidy_line(dozen_chapters(context)), book_limit(context)) : text;
    note_outcome(context, reply);
  }
}

}  // namespace

extern const Task k_summary_task{ask_summary, take_summary};
extern const Task k_classic_summary_task{ask_classic_summary, take_summary};
extern const Task k_fold_task{ask_fold, take_fold};

}  // namespace tomeglot
