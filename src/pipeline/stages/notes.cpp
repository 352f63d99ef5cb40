#include "pipeline/stages/notes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "book/tags.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_should_be = "\" should be \"";

/// Reads back what `describe` has written, as far as it quotes.
ReviewNote quotations_in(std::string_view message) {
  const std::string_view text = message.ends_with("\")") ? message.substr(0, message.size() - 1) : message;
  const auto up_to = [&](size_t start, size_t end) { return plain_text(text.substr(start, end - start)); };
  if (const size_t middle = text.find(k_should_be); middle != std::string_view::npos) {
    const size_t bracket = text.rfind("(\"", middle);
    return {.find = up_to(bracket == std::string_view::npos ? 1 : bracket + 2, middle),
            .replace = up_to(middle + k_should_be.size(), text.size() - 1)};
  }
  constexpr std::string_view k_at = "at \"";
  const size_t at = text.ends_with('"') ? text.rfind(k_at) : std::string_view::npos;
  return {.find = at == std::string_view::npos ? "" : up_to(at + k_at.size(), text.size() - 1)};
}

bool has_more_of(std::string_view words, std::string_view text, std::string_view other) {
  const auto taken_by_words = [&](std::string_view whole) {
    return whole.size() - replace_all(whole, words, "").size();
  };
  return !words.empty() && taken_by_words(text) > taken_by_words(other);
}

}  // namespace

/// A schema ends a string at its limit, even in mid-word.
bool ReviewNote::is_exact() const {
  return !find.empty() && !replace.empty() && find != replace && count_characters(find) < k_longest_field &&
         count_characters(replace) < k_longest_field;
}

bool ReviewNote::says_nothing() const {
  return (!find.empty() && find == replace) || contains_any(replace, {"(male", "(female"});
}

std::string ReviewNote::describe() const {
  const std::string change = is_exact()     ? fmt::format("\"{}{}{}\"", find, k_should_be, replace)
                             : find.empty() ? ""
                                            : fmt::format("at \"{}\"", find);
  return problem.empty() || change.empty() ? problem + change : fmt::format("{} ({})", problem, change);
}

bool is_dealt_with(std::string_view message, std::string_view before, std::string_view after) {
  const std::string old_text = plain_text(before);
  const std::string new_text = plain_text(after);
  const ReviewNote note = quotations_in(message);
  if (note.find.empty() || !contains(old_text, note.find)) {
    return old_text != new_text;
  }
  if (has_more_of(note.find, old_text, new_text) || has_more_of(note.replace, new_text, old_text)) {
    return true;
  }
  // Words that only mark a place may stay, if their sentence has changed or one has been added.
  const std::vector<std::string_view> sentences = sentences_in(old_text);
  return note.replace.empty() && (sentences_in(new_text).size() != sentences.size() ||
                                  std::ranges::any_of(sentences, [&](std::string_view sentence) {
                                    return contains(sentence, note.find) && !contains(new_text, trim(sentence));
                                  }));
}

}  // namespace tomeglot
