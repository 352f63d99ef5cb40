#include "text/plain_letters.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "text/unicode.hpp"
#include "text/utf16.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr char32_t k_optional_hyphen = U'\u00AD';
constexpr char32_t k_kashida = U'\u0640';

bool is_marked(char32_t character, UProperty property) {
  return u_hasBinaryProperty(static_cast<UChar32>(character), property) != 0;
}

bool is_shape_of_letters(char32_t character) {
  constexpr std::array<std::pair<char32_t, char32_t>, 6> k_shapes{{
      {0x0132, 0x0133},  // Ĳ
      {0x017F, 0x017F},  // the long s
      {0x01C4, 0x01CC},  // ǆ, ǉ, ǌ
      {0x2E80, 0x2FD5},  // radicals, which a PDF gives for the ideographs that they look like
      {0xFB00, 0xFDC7},  // ligatures, and the shapes of Hebrew and Arabic letters
      {0xFE80, 0xFEFC},
  }};
  return std::ranges::any_of(k_shapes,
                             [&](auto range) { return character >= range.first && character <= range.second; });
}

/// Whether a character with no width changes how `base`, the last one with a width, is spelled.
bool changes_spelling(char32_t unseen, char32_t base) {
  const bool is_joiner = unseen == U'\u200C' || unseen == U'\u200D';
  if (is_marked(base, UCHAR_EMOJI) && base > U'\u00FF') {
    return unseen == U'\u200D' || unseen == U'\uFE0F' || (unseen >= 0xE0020 && unseen <= 0xE007F);
  }
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(static_cast<UChar32>(base), &status);
  if (script == USCRIPT_MONGOLIAN) {
    return is_joiner || (unseen >= U'\u180B' && unseen <= U'\u180F');
  }
  const bool is_east_asian = base >= U'\u2E80' && is_unspaced(base);
  return is_joiner && base >= U'\u0600' && script != USCRIPT_COMMON && uscript_isCased(script) == 0 && !is_east_asian;
}

}  // namespace

std::string plain_letters(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  char32_t base = U' ';
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    while (at < text.size() && U8_IS_SINGLE(text[at])) {
      ++at;
    }
    if (at > start) {
      plain += text.substr(start, at - start);
      base = static_cast<char32_t>(plain.back());
      continue;
    }
    const char32_t character = next_character(text, at);
    if (character == k_optional_hyphen) {
      const bool ends_line = is_any_of(character_at(text, at), U"\r\n");
      at = ends_line ? std::min(text.find_first_not_of(k_ascii_spaces, at), text.size()) : at;
    } else if (is_marked(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) {
      plain += changes_spelling(character, base) ? text.substr(start, at - start) : "";
    } else if (is_any_of(character, U"\u2010\u2011")) {
      plain += '-';
      base = U'-';
    } else if (is_shape_of_letters(character)) {
      plain += normalized(text.substr(start, at - start), unorm2_getNFKCInstance);
      base = character;
    } else if (character != k_kashida || !is_letter(base) || !is_letter(character_at(text, at))) {
      plain += text.substr(start, at - start);
      base = character;
    }
  }
  return plain;
}

bool shows_nothing(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (const char32_t each = next_character(text, at);
        !is_space(each) && !is_marked(each, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) {
      return false;
    }
  }
  return true;
}

}  // namespace tomeglot
