#include "ledger/letters.hpp"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/utf16.h>

#include <array>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot::ledger {
namespace {

/// Modifiers, such as the stroke that stretches an Arabic word, are left to the typesetter.
bool is_counted(UChar32 character) {
  return (U_GET_GC_MASK(character) & (U_GC_LC_MASK | U_GC_LO_MASK)) != 0 &&
         u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) == 0;
}

void add_folded(Letters& letters, UChar32 character) {
  const auto folded = static_cast<uint32_t>(u_foldCase(character, U_FOLD_CASE_DEFAULT));
  letters += static_cast<char16_t>(folded > 0xFFFF ? folded | 0x8000U : folded);
}

void add_parts(Letters& letters, UChar32 character) {
  UErrorCode status = U_ZERO_ERROR;
  std::array<char16_t, 32> parts{};  // the longest has 18
  const int32_t size =
      unorm2_getDecomposition(unorm2_getNFKDInstance(&status), character, parts.data(), parts.size(), &status);
  if (size < 0) {
    add_folded(letters, character);
  }
  for (int32_t at = 0; at < size;) {
    UChar32 part = 0;
    U16_NEXT_UNSAFE(parts, at, part);
    if (is_counted(part)) {
      add_folded(letters, part);
    }
  }
}

constexpr bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

}  // namespace

Letters letters_of(std::string_view text, std::vector<uint32_t>* offsets) {
  Letters letters;
  const size_t earlier = offsets != nullptr ? offsets->size() : 0;
  for (size_t at = 0; at < text.size();) {
    const auto start = static_cast<uint32_t>(at);
    if (const char byte = text[at]; is_ascii(byte)) {
      if (is_ascii_letter(byte)) {
        letters += static_cast<char16_t>(byte | ('a' - 'A'));
      }
      ++at;
    } else if (const auto character = static_cast<UChar32>(next_character(text, at)); is_counted(character)) {
      add_parts(letters, character);
    }
    if (offsets != nullptr) {
      offsets->resize(earlier + letters.size(), start);
    }
  }
  return letters;
}

size_t count_letters(std::string_view text) {
  size_t count = 0;
  for (size_t at = 0; at < text.size();) {
    const bool counts =
        is_ascii(text[at]) ? is_ascii_letter(text[at++]) : is_counted(static_cast<UChar32>(next_character(text, at)));
    count += counts ? 1 : 0;
  }
  return count;
}

}  // namespace tomeglot::ledger
