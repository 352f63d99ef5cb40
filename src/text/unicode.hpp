#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// All text in the program is UTF-8. A "character" is a code point.
namespace tomeglot {

/// Decodes the character at `at` and moves past it. A damaged one gives U+FFFD.
char32_t next_character(std::string_view text, size_t& at);

/// Of the character that ends at `end`.
size_t start_of_character(std::string_view text, size_t end);

/// A space beyond the ends of the text.
char32_t character_at(std::string_view text, size_t at);
char32_t character_before(std::string_view text, size_t at);

constexpr bool is_any_of(char32_t character, std::u32string_view set) {
  return set.find(character) != std::u32string_view::npos;
}

std::u32string to_utf32(std::string_view text);
size_t count_characters(std::string_view text);

/// The offset of each character, and of the end.
std::vector<size_t> character_starts(std::string_view text);

/// The offset of the first byte that is not UTF-8.
std::optional<size_t> find_invalid_utf8(std::string_view text);

bool is_letter(char32_t character);
bool is_word_part(char32_t character);  ///< a letter or an accent
bool is_capital(char32_t character);
bool is_small_letter(char32_t character);
bool is_space(char32_t character);
bool has_letters(std::string_view text);
bool is_blank(std::string_view text);
bool starts_with_capital(std::string_view text);

/// Whether it belongs to a script in which a space need not end a word: Chinese, Japanese, Korean, Thai.
bool is_unspaced(char32_t character);

bool is_han(char32_t character);

/// With the mark of a long vowel.
bool is_katakana(char32_t character);

/// Of a decimal digit in any script.
std::optional<int> digit_value(char32_t character);

/// For comparing: also folds full-width letters and decomposed accents.
std::string fold_case(std::string_view text);

/// `word`, starting with a capital if `model` does.
std::string with_capital_of(std::string_view word, std::string_view model);

/// Runs of letters with their accents. The views point into `text`.
std::vector<std::string_view> split_words(std::string_view text);

/// The same, but an unspaced character parts words as a space does.
std::vector<std::string_view> split_spaced_words(std::string_view text);

/// One line that is safe in XML and on a terminal: runs of ASCII white space become one space, and control
/// characters go. No-break spaces stay. The ends are not trimmed.
std::string collapse_spaces(std::string_view text);

/// The same, trimmed.
std::string tidy_line(std::string_view text);

/// At most `limit` characters from one end, cut between words where there are any, with "…" at the cut.
std::string keep_start(std::string_view text, size_t limit);
std::string keep_end(std::string_view text, size_t limit);

/// A wide character, such as a Chinese one, takes two.
size_t count_columns(std::string_view text);

/// Cuts a line to fit so many terminal columns.
std::string_view fit_columns(std::string_view line, size_t columns);

}  // namespace tomeglot
