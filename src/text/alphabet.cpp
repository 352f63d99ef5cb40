#include "text/alphabet.hpp"

#include <unicode/uchar.h>
#include <unicode/ulocdata.h>
#include <unicode/utf8.h>

#include <array>
#include <memory>

#include "text/utf16.hpp"

namespace tomeglot {

std::u32string alphabet_of(const Language& language) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<ULocaleData, decltype(&ulocdata_close)> data(ulocdata_open(language.tag.c_str(), &status),
                                                                     ulocdata_close);
  const std::unique_ptr<USet, decltype(&uset_close)> exemplars(
      ulocdata_getExemplarSet(data.get(), nullptr, 0, ULOCDATA_ES_STANDARD, &status), uset_close);
  std::u32string letters;
  for (int32_t index = 0; U_SUCCESS(status) != 0 && index < uset_size(exemplars.get()); ++index) {
    if (const UChar32 letter = uset_charAt(exemplars.get(), index); u_isalpha(letter) != 0) {
      letters += to_lower(letter);
    }
  }
  return letters.size() > 1 ? letters : U"abcdefghijklmnopqrstuvwxyz";
}

char32_t to_lower(char32_t letter) {
  return u_tolower(static_cast<UChar32>(letter));
}

char32_t to_upper(char32_t letter) {
  return u_toupper(static_cast<UChar32>(letter));
}

bool is_right_to_left(char32_t character) {
  const UCharDirection direction = u_charDirection(static_cast<UChar32>(character));
  return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC;
}

std::string compose_accents(std::string_view text) {
  return normalized(text, unorm2_getNFCInstance);
}

void append_character(std::string& text, char32_t character) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(bytes.data(), size);
}

}  // namespace tomeglot
