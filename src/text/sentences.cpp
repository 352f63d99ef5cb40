#include "text/sentences.hpp"

#include <unicode/uchar.h>

#include <algorithm>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_abbreviations =
    "mr mrs ms dr st prof mme mlle mdlle sr sra srta capt col gen lt lieut maj rev sgt hon messrs jr esq mt gov sen fr "
    "vs г гр е св ул тов проф";
constexpr size_t k_longest_abbreviation = 8;  ///< in bytes

int class_of(char32_t character) {
  return u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_SENTENCE_BREAK);
}

bool is_stop(char32_t character) {
  return character == U'…' || class_of(character) == U_SB_STERM || class_of(character) == U_SB_ATERM;
}

bool is_unseen(char32_t character) {
  return character < U' ' || class_of(character) == U_SB_FORMAT;
}

/// Latin, Greek and Cyrillic have no stops beyond ASCII, so most bytes need no decoding.
size_t find_possible_stop(std::string_view text, size_t from) {
  const auto may_start_one = [](char byte) {
    return byte == '.' || byte == '!' || byte == '?' || static_cast<unsigned char>(byte) >= 0xD6;
  };
  const std::string_view rest = text.substr(from);
  return from + (std::ranges::find_if(rest, may_start_one) - rest.begin());
}

/// Right after a stop, a quotation mark of any shape closes. A bracket may open.
bool is_closer(char32_t mark) {
  return is_any_of(mark, U"_*") ||
         (class_of(mark) == U_SB_CLOSE && u_charType(static_cast<UChar32>(mark)) != U_START_PUNCTUATION);
}

/// Moves `at` past the marks and spaces that trail a stop. Returns whether they part it from what follows.
bool skip_trailing_marks(std::string_view text, char32_t stop, size_t& at) {
  const bool is_full_width = stop >= U'。';
  bool is_parted = is_full_width;
  bool is_spaced = false;
  for (size_t next = at; at < text.size(); at = next) {
    const char32_t mark = next_character(text, next);
    const bool opens = is_letter(character_at(text, next)) && (is_full_width ? mark == U'“' : is_parted);
    // After a space there trail only the dots of ". . ." and the quotation mark of "Va ! »".
    const bool trails = !opens && (is_stop(mark) || (is_spaced ? mark == U'»' : is_closer(mark)));
    const bool parts = is_space(mark) || is_unseen(mark) || (!is_spaced && !is_full_width && is_any_of(mark, U"—–"));
    if (!trails && !parts) {
      break;
    }
    is_parted |= parts;
    is_spaced = is_space(mark) || (is_spaced && !trails);
  }
  return is_parted;
}

/// Whether the text from `at` reads like a new sentence. Moves `at` to its first word.
bool starts_anew(std::string_view text, char32_t stop, size_t& at) {
  const char32_t first = character_at(text, at);
  if (is_any_of(first, U",;:、，") || (is_any_of(first, U"とっ") && is_closer(character_before(text, at)))) {
    return false;
  }
  for (size_t next = at; at < text.size(); at = next) {
    const char32_t character = next_character(text, next);
    if (is_letter(character) || digit_value(character)) {
      return class_of(character) != U_SB_LOWER && (class_of(stop) != U_SB_ATERM || is_letter(character));  // "No. 5"
    }
  }
  return false;
}

std::string_view word_before(std::string_view text, size_t end) {
  size_t start = end;
  while (is_letter(character_before(text, start))) {
    start = start_of_character(text, start);
  }
  return text.substr(start, end - start);
}

}  // namespace

std::vector<size_t> sentence_starts(std::string_view text) {
  std::vector<size_t> starts;
  for (size_t at = find_possible_stop(text, 0); at < text.size(); at = find_possible_stop(text, at)) {
    const size_t place = at;
    const char32_t stop = next_character(text, at);
    if (!is_stop(stop)) {
      continue;
    }
    const char32_t after = character_at(text, at);
    if (stop == U'.' && !is_stop(after) && !is_closer(after) && is_abbreviation_or_initial(word_before(text, place))) {
      continue;
    }
    if (!skip_trailing_marks(text, stop, at)) {
      continue;
    }
    const size_t start = at;
    if (starts_anew(text, stop, at)) {
      starts.push_back(start);
    }
  }
  return starts;
}

std::vector<std::string_view> sentences_in(std::string_view text) {
  std::vector<std::string_view> sentences;
  size_t start = 0;
  for (const size_t next : sentence_starts(text)) {
    sentences.push_back(text.substr(start, next - start));
    start = next;
  }
  sentences.push_back(text.substr(start));
  return sentences;
}

bool ends_in_mid_sentence(std::string_view text) {
  const std::string_view trimmed = trim(text);
  const char32_t last = character_before(trimmed, trimmed.size());
  return is_letter(last) || digit_value(last) || is_any_of(last, U",，、");
}

bool is_abbreviation(std::string_view folded) {
  return is_one_of(folded, k_abbreviations);
}

bool is_abbreviation_or_initial(std::string_view word) {
  const bool is_initial = count_characters(word) == 1 && starts_with_capital(word) && word != "I" && word != "Я";
  return is_initial || (word.size() <= k_longest_abbreviation && is_abbreviation(fold_case(word)));
}

}  // namespace tomeglot
