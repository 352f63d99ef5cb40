#include "text/unicode.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "text/alphabet.hpp"
#include "text/utf16.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr char32_t k_replacement = U'\uFFFD';
constexpr size_t k_longest_word_bytes = 40;

size_t offset_of_character(std::string_view text, size_t index) {
  size_t at = 0;
  for (; index > 0 && at < text.size(); --index) {
    next_character(text, at);
  }
  return at;
}

size_t columns_of(char32_t character) {
  const int width = u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

template <typename Predicate>
bool any_character(std::string_view text, Predicate predicate) {
  for (size_t at = 0; at < text.size();) {
    if (predicate(next_character(text, at))) {
      return true;
    }
  }
  return false;
}

std::vector<std::string_view> runs_of(std::string_view text, bool (*belongs)(char32_t)) {
  std::vector<std::string_view> words;
  size_t start = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t end = at;
    if (!belongs(next_character(text, at))) {
      if (end > start) {
        words.push_back(text.substr(start, end - start));
      }
      start = at;
    }
  }
  if (start < text.size()) {
    words.push_back(text.substr(start));
  }
  return words;
}

}  // namespace

char32_t next_character(std::string_view text, size_t& at) {
  UChar32 character = 0;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  U8_NEXT_OR_FFFD(bytes, at, text.size(), character);
  return static_cast<char32_t>(character);
}

size_t start_of_character(std::string_view text, size_t end) {
  do {
    --end;
  } while (end > 0 && U8_IS_TRAIL(text[end]));
  return end;
}

char32_t character_at(std::string_view text, size_t at) {
  return at < text.size() ? next_character(text, at) : U' ';
}

char32_t character_before(std::string_view text, size_t at) {
  return at == 0 ? U' ' : character_at(text, start_of_character(text, at));
}

std::u32string to_utf32(std::string_view text) {
  std::u32string characters;
  for (size_t at = 0; at < text.size();) {
    characters += next_character(text, at);
  }
  return characters;
}

size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

std::vector<size_t> character_starts(std::string_view text) {
  std::vector<size_t> starts{0};
  for (size_t at = 0; at < text.size(); starts.push_back(at)) {
    next_character(text, at);
  }
  return starts;
}

std::optional<size_t> find_invalid_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    if (next_character(text, at) == k_replacement && text.substr(start, at - start) != "\uFFFD") {
      return start;
    }
  }
  return std::nullopt;
}

bool is_letter(char32_t character) {
  // Unicode counts marks such as the Ukrainian apostrophe as letters, but they belong to no alphabet.
  const bool is_modifier = character >= U'\u02B0' && character <= U'\u02FF';
  return u_isalpha(static_cast<UChar32>(character)) != 0 && !is_modifier;
}

bool is_word_part(char32_t character) {
  return is_letter(character) || (U_GET_GC_MASK(static_cast<UChar32>(character)) & U_GC_M_MASK) != 0;
}

bool is_space(char32_t character) {
  return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0;
}

bool has_letters(std::string_view text) {
  return any_character(text, is_letter);
}

bool is_blank(std::string_view text) {
  return !any_character(text, [](char32_t character) { return !is_space(character); });
}

bool starts_with_capital(std::string_view text) {
  return is_capital(character_at(text, 0));
}

bool is_capital(char32_t character) {
  return u_isupper(static_cast<UChar32>(character)) != 0;
}

bool is_small_letter(char32_t character) {
  return u_islower(static_cast<UChar32>(character)) != 0;
}

bool is_unspaced(char32_t character) {
  if (character < U'\u0E00') {
    return false;  // Thai comes first, and every letter of a book comes here many times
  }
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(static_cast<UChar32>(character), &status);
  return script == USCRIPT_HANGUL || uscript_breaksBetweenLetters(script) != 0;
}

bool is_han(char32_t character) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(character), &status) == USCRIPT_HAN;
}

bool is_katakana(char32_t character) {
  return (character >= U'ァ' && character <= U'ヺ') || character == U'ー';
}

std::optional<int> digit_value(char32_t character) {
  const int value = u_charDigitValue(static_cast<UChar32>(character));
  return value < 0 ? std::nullopt : std::optional(value);
}

std::string fold_case(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return U8_IS_SINGLE(byte); })) {
    return ascii_lower(text);  // the same, and every word of a book comes here many times
  }
  return normalized(text, unorm2_getNFKCCasefoldInstance);
}

std::string with_capital_of(std::string_view word, std::string_view model) {
  if (word.empty() || !starts_with_capital(model)) {
    return std::string(word);
  }
  size_t rest = 0;
  std::string capital;
  append_character(capital, u_totitle(static_cast<UChar32>(next_character(word, rest))));
  return capital.append(word.substr(rest));
}

std::vector<std::string_view> split_words(std::string_view text) {
  return runs_of(text, is_word_part);
}

std::vector<std::string_view> split_spaced_words(std::string_view text) {
  return runs_of(text, [](char32_t each) { return is_word_part(each) && !is_unspaced(each) && !is_katakana(each); });
}

std::string collapse_spaces(std::string_view text) {
  std::string line;
  line.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const char32_t character = next_character(text, at);
    if (is_ascii_space(text[start]) || character == U'\u2028' || character == U'\u2029' || character == U'\x85') {
      line += line.ends_with(' ') ? "" : " ";
    } else if (character == k_replacement) {
      line += "\uFFFD";
    } else if (u_isISOControl(static_cast<UChar32>(character)) == 0 && !U_IS_UNICODE_NONCHAR(character)) {
      line += text.substr(start, at - start);
    }
  }
  return line;
}

std::string tidy_line(std::string_view text) {
  return std::string(trim(collapse_spaces(text)));
}

std::string keep_start(std::string_view text, size_t limit) {
  if (count_characters(text) <= limit) {
    return std::string(text);
  }
  text = text.substr(0, offset_of_character(text, std::max<size_t>(limit, 1) - 1));
  const size_t space = text.rfind(' ');
  const bool near = space != std::string_view::npos && text.size() - space < k_longest_word_bytes;
  return std::string(near ? text.substr(0, space) : text) + "…";
}

std::string keep_end(std::string_view text, size_t limit) {
  const size_t length = count_characters(text);
  if (length <= limit) {
    return std::string(text);
  }
  text.remove_prefix(offset_of_character(text, length - limit + 1));
  const size_t space = text.find(' ');
  return "…" + std::string(space < k_longest_word_bytes ? text.substr(space + 1) : text);
}

size_t count_columns(std::string_view text) {
  size_t columns = 0;
  for (size_t at = 0; at < text.size();) {
    columns += columns_of(next_character(text, at));
  }
  return columns;
}

std::string_view fit_columns(std::string_view line, size_t columns) {
  size_t used = 0;
  for (size_t at = 0; at < line.size();) {
    const size_t start = at;
    used += columns_of(next_character(line, at));
    if (used > columns) {
      return line.substr(0, start);
    }
  }
  return line;
}

}  // namespace tomeglot
