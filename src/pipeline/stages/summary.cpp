#include "book/tags.hpp"
#include "pipeline/briefing.hpp"
#include "pipeline/schemas.hpp"
#include "pipeline/stages/stages.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_most_people = 12;
constexpr size_t k_most_addresses = 8;
constexpr size_t k_longest_name = 40;
constexpr size_t k_longest_remark = 60;

size_t chapter_limit(const Turn& turn) {
  return turn.setting().budget.summary_characters;
}

size_t book_limit(const Turn& turn) {
  return 2 * chapter_limit(turn);
}

/// Cut short if the chunk was made for a larger context, or has already failed to fit.
std::string passage(const Turn& turn, std::string Segment::* field) {
  std::string text;
  for (const Segment& segment : turn.chunk().segments) {
    text.append(plain_text(segment.*field)).append("\n");
  }
  const Budget& budget = turn.setting().budget;
  const double share =
      budget.expansion * static_cast<double>(budget.chunk_tokens) / budget.source_tokens(text) / (1 + turn.job().tries);
  return keep_start(trim(text), static_cast<size_t>(share * static_cast<double>(count_characters(text))));
}

/// The summary that a fold builds on, with the moment up to which that goes.
Episode fold_before(const Turn& turn) {
  const int end = turn.job().folds_to;
  if (end == 0) {
    return turn.memory().backstory().legacy.fold.value_or(Episode{});
  }
  return {{turn.moment().volume, end - k_chapters_in_a_fold, SIZE_MAX},
          latest_fold(turn.board(), turn.chunk().chapter)};
}

/// The last summary of each chapter that a fold adds.
std::string dozen_chapters(const Turn& turn) {
  const size_t limit = chapter_limit(turn) * 2 / (2 + turn.job().tries);
  const size_t next = turn.job().folds_to == 0 ? 0 : turn.job().chunk + 1;
  const Moment start = fold_before(turn).until;
  std::string text;
  for (const Episode& chapter : turn.memory().chapters_before(next, k_chapters_in_a_fold)) {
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
      if (const std::string speech = short_field(person, "speech", k_longest_remark); !speech.empty()) {
        facts.push_back({name, Trait::speech, speech});
      }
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
Json read_summary(Turn& turn, const Answer& answer) {
  Json reply = answer ? find_json(*answer) : Json();
  if (member(reply, "summary").is_string()) {
    return reply;
  }
  turn.complain(answer ? "the reply is not JSON with a summary" : answer.error().message);
  ++turn.chunk().summary_tries;
  return {};
}

bool is_settled(const Turn& turn, const Json& reply) {
  return !reply.is_null() || turn.chunk().summary_tries >= turn.options().tries;
}

}  // namespace

Question ask_summary(const Turn& turn) {
  const Json name = string_schema(k_longest_name);
  const Json gender = choice_schema({"male", "female", "unknown"});
  const Json person = object_schema({{"name", name}, {"gender", gender}, {"speech", string_schema(k_longest_remark)}});
  const Json address = object_schema({{"speaker", name},
                                      {"listener", name},
                                      {"form", choice_schema({k_formal, k_informal})},
                                      {"changed", {{"type", "boolean"}}}});
  const size_t limit = chapter_limit(turn);
  // Models overshoot a limit, and the schema would then stop them in mid-word.
  return {.prompt = "summary",
          .values = {{"chapter_summary", brief_chapter(turn)},
                     {"source", passage(turn, &Segment::source)},
                     {"translation", turn.options().is_classic() ? passage(turn, &Segment::text) : ""},
                     {"limit", std::to_string(limit * 3 / 4)}},
          .schema = to_text(object_schema({{"summary", string_schema(limit)},
                                           {"people", array_schema(person, k_most_people)},
                                           {"narrator", gender},
                                           {"narrator_name", name},
                                           {"addresses", array_schema(address, k_most_addresses)}})),
          .reply_tokens = static_cast<double>(limit + (k_most_people + k_most_addresses) * 2 * k_longest_name)};
}

void take_summary(Turn& turn, const Answer& answer) {
  const Json reply = read_summary(turn, answer);
  if (!is_settled(turn, reply)) {
    return;
  }
  const std::string text = short_field(reply, "summary", chapter_limit(turn));
  if (reply.is_null()) {
    turn.chunk().segments.front().findings.push_back(
        {"stage-failed", "the summary stage failed here: " + turn.problem()});
  }
  turn.chunk().summary = Summary{text.empty() ? brief_chapter(turn) : text, read_facts(reply)};
  turn.chunk().summary_tries = 0;
  turn.memory().learn(turn.job().chunk);
}

Question ask_fold(const Turn& turn) {
  return {.prompt = "book-summary",
          .values = {{"book_summary", fold_before(turn).text},
                     {"source", dozen_chapters(turn)},
                     {"limit", std::to_string(book_limit(turn) * 3 / 4)}},
          .schema = to_text(object_schema({{"summary", string_schema(book_limit(turn))}})),
          .reply_tokens = static_cast<double>(book_limit(turn) + 100)};
}

void take_fold(Turn& turn, const Answer& answer) {
  const Json reply = read_summary(turn, answer);
  if (is_settled(turn, reply)) {
    const std::string text = short_field(reply, "summary", book_limit(turn));
    turn.board().book_summaries()[turn.job().folds_to] =
        text.empty() ? keep_end(tidy_line(dozen_chapters(turn)), book_limit(turn)) : text;
    turn.chunk().summary_tries = 0;
  }
}

}  // namespace tomeglot
