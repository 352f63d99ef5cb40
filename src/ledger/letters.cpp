#include "ledger/letters.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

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
  icu::UnicodeString parts;
  if (icu::Normalizer2::getNFKDInstance(status)->getDecomposition(character, parts) == 0) {
    add_folded(letters, character);
    return;
  }
  for (int32_t at = 0; at < parts.length(); at = parts.moveIndex32(at, 1)) {
    if (is_counted(parts.char32At(at))) {
      add_folded(letters, parts.char32At(at));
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
