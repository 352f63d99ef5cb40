#include "pipeline/stages/notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "book/tags.hpp"
#include "checks/finding_kinds.hpp"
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

/// Models miscount. Words that stand in just one other paragraph, or in its source, say more than the number does.
size_t meant_paragraph(size_t named, std::string_view quotation, std::span<const std::string> sources,
                       std::span<const std::string> texts) {
  constexpr size_t k_shortest_proof = 6;
  const std::string sought = fold_case(quotation);
  std::vector<size_t> holders;
  for (size_t index = 0; index < texts.size() && count_characters(quotation) >= k_shortest_proof; ++index) {
    if (contains(fold_case(texts[index]), sought) || contains(fold_case(sources[index]), sought)) {
      holders.push_back(index);
    }
  }
  return holders.size() == 1 ? holders[0] : named;
}

}  // namespace

/// A schema ends a string at its limit, even in mid-word.
bool ReviewNote::is_exact() const {
  return !find.empty() && !replace.empty() && find != replace && count_characters(find) < k_longest_field &&
         count_characters(replace) < k_longest_field;
}

bool ReviewNote::says_nothing() const {
  const bool is_praise = problem.starts_with("No error") || problem.starts_with("Correct translation.") ||
                         problem.ends_with(" is correct.");
  return (is_praise && replace.empty()) || (find == replace && (!find.empty() || problem.empty())) ||
         contains_any(replace, {"(male", "(female"});
}

std::optional<Finding> ReviewNote::for_a_person() const {
  const size_t colon = problem.find(':');
  const FindingKind kind = finding_kind_named(ascii_lower(problem.substr(0, colon)));
  if (colon == std::string::npos || row_of(kind).finder != Finder::reviewer || row_of(kind).mender != Mender::person) {
    return std::nullopt;
  }
  const ReviewNote rest{std::string(trim(std::string_view(problem).substr(colon + 1))), find, replace};
  return Finding{kind, keep_start(rest.describe(), 3 * k_longest_field)};
}

std::string ReviewNote::describe() const {
  const std::string change = is_exact()     ? fmt::format("\"{}{}{}\"", find, k_should_be, replace)
                             : find.empty() ? ""
                                            : fmt::format("at \"{}\"", find);
  return problem.empty() || change.empty() ? problem + change : fmt::format("{} ({})", problem, change);
}

std::vector<ReviewNote> notes_among(const Json& items, std::span<const std::string> sources,
                                    std::span<const std::string> texts) {
  std::vector<ReviewNote> notes;
  for (const Json& item : items) {
    const auto field = [&](std::string_view name) { return tidy_line(text_of(member(item, name))); };
    if (const int64_t number = integer_of(member(item, "paragraph")); number >= 1 && number <= std::ssize(texts)) {
      notes.push_back({keep_start(field("problem"), k_longest_field), field("find"), field("replace"),
                       meant_paragraph(number - 1, field("find"), sources, texts)});
    }
  }
  // A model that has run out of things to say repeats itself, and an edit must not be made twice.
  std::set<std::pair<size_t, std::string>> seen;
  std::erase_if(notes, [&](const ReviewNote& note) {
    return !seen.emplace(note.paragraph, note.find.empty() ? note.problem : note.find).second;
  });
  return notes;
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
