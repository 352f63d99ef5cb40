#include "book/tags.hpp"
#include "pipeline/briefing.hpp"
#include "pipeline/schemas.hpp"
#include "pipeline/stages/stages.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_most_people = 12;
constexpr size_t k_longest_name = 40;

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

/// The last summary of each chapter in the dozen that ends with the job's chunk.
std::string dozen_chapters(const Turn& turn) {
  const Board& board = turn.board();
  const size_t limit = chapter_limit(turn) * 2 / (2 + turn.job().tries);
  std::string text;
  int chapter = 0;
  for (size_t index = turn.job().chunk + 1;
       index-- > 0 && fold_end(board.chunk(index).chapter) == fold_end(turn.chunk().chapter);) {
    if (const Chunk& chunk = board.chunk(index); std::exchange(chapter, chunk.chapter) != chunk.chapter) {
      text.insert(0, keep_start(chunk.summary.value_or(Summary{}).text, limit) + "\n");
    }
  }
  return std::string(trim(text));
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
  const Json gender = {{"type", "string"}, {"enum", Json::array({"male", "female", "unknown"})}};
  const Json person = object_schema({{"name", string_schema(k_longest_name)}, {"gender", gender}});
  const size_t limit = chapter_limit(turn);
  // Models overshoot a limit, and the schema would then stop them in mid-word.
  return {
      .prompt = "summary",
      .values = {{"chapter_summary", brief_chapter(turn)},
                 {"source", passage(turn, &Segment::source)},
                 {"translation", turn.options().is_classic() ? passage(turn, &Segment::text) : ""},
                 {"limit", std::to_string(limit * 3 / 4)}},
      .schema = to_text(object_schema(
          {{"summary", string_schema(limit)}, {"people", array_schema(person, k_most_people)}, {"narrator", gender}})),
      .reply_tokens = static_cast<double>(limit + k_most_people * 2 * k_longest_name)};
}

void take_summary(Turn& turn, const Answer& answer) {
  const Json reply = read_summary(turn, answer);
  if (!is_settled(turn, reply)) {
    return;
  }
  const std::string text = keep_start(tidy_line(text_of(member(reply, "summary"))), chapter_limit(turn));
  Summary summary{.text = text.empty() ? brief_chapter(turn) : text,
                  .narrator = parse_gender(text_of(member(reply, "narrator")))};
  for (const Json& person : member(reply, "people")) {
    const std::string name = keep_start(tidy_line(text_of(member(person, "name"))), k_longest_name);
    if (!name.empty() && summary.people.size() < k_most_people) {
      summary.people.push_back({name, parse_gender(text_of(member(person, "gender")))});
    }
  }
  if (reply.is_null()) {
    turn.chunk().segments.front().findings.push_back(
        {"stage-failed", "the summary stage failed here: " + turn.problem()});
  }
  turn.chunk().summary = std::move(summary);
  turn.chunk().summary_tries = 0;
}

Question ask_fold(const Turn& turn) {
  return {.prompt = "book-summary",
          .values = {{"book_summary", latest_fold(turn.board(), turn.chunk().chapter)},
                     {"source", dozen_chapters(turn)},
                     {"limit", std::to_string(book_limit(turn) * 3 / 4)}},
          .schema = to_text(object_schema({{"summary", string_schema(book_limit(turn))}})),
          .reply_tokens = static_cast<double>(book_limit(turn) + 100)};
}

void take_fold(Turn& turn, const Answer& answer) {
  const Json reply = read_summary(turn, answer);
  if (is_settled(turn, reply)) {
    const std::string text = keep_start(tidy_line(text_of(member(reply, "summary"))), book_limit(turn));
    turn.board().book_summaries()[fold_end(turn.chunk().chapter)] =
        text.empty() ? keep_end(tidy_line(dozen_chapters(turn)), book_limit(turn)) : text;
    turn.chunk().summary_tries = 0;
  }
}

}  // namespace tomeglot
