#include "text/stray_characters.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>

namespace tomeglot {

Stray stray_kind_of(char32_t character) {
  constexpr char32_t k_soft_hyphen = 0xAD;      // the first that is any of these
  constexpr char32_t k_first_picture = 0x2300;  // ©, ™ and ‼ are pictographs to Unicode, and text to a printer
  if (character < k_soft_hyphen) {
    return Stray::none;
  }
  const auto code = static_cast<UChar32>(character);
  const auto is = [&](UProperty property) { return u_hasBinaryProperty(code, property) != 0; };
  if (is(UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) {
    return Stray::unseen;
  }
  if (character >= k_first_picture && (is(UCHAR_EXTENDED_PICTOGRAPHIC) || is(UCHAR_EMOJI_PRESENTATION))) {
    return Stray::picture;
  }
  const bool has_no_meaning = (U_GET_GC_MASK(code) & (U_GC_CO_MASK | U_GC_CN_MASK)) != 0;
  return character == U'\uFFFD' || character == U'\uFFFC' || has_no_meaning ? Stray::damaged : Stray::none;
}

bool is_spelled_with_unseen(char32_t character) {
  constexpr std::array k_plain_scripts{USCRIPT_COMMON,   USCRIPT_INHERITED, USCRIPT_UNKNOWN,  USCRIPT_LATIN,
                                       USCRIPT_CYRILLIC, USCRIPT_GREEK,     USCRIPT_ARMENIAN, USCRIPT_GEORGIAN,
                                       USCRIPT_HIRAGANA, USCRIPT_KATAKANA,  USCRIPT_HANGUL,   USCRIPT_HAN};
  UErrorCode status = U_ZERO_ERROR;
  return std::ranges::count(k_plain_scripts, uscript_getScript(static_cast<UChar32>(character), &status)) == 0;
}

}  // namespace tomeglot
