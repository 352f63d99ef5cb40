#include "alignment/sounds.hpp"

#include <unicode/translit.h>

#include <array>
#include <memory>

#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string in_latin_letters(std::string_view word) {
  std::string folded = fold_case(word);
  if (count_characters(folded) == folded.size()) {
    return folded;
  }
  thread_local const std::unique_ptr<icu::Transliterator> transliterator([] {
    UErrorCode status = U_ZERO_ERROR;
    return icu::Transliterator::createInstance("Any-Latin; Latin-ASCII", UTRANS_FORWARD, status);
  }());
  // ICU spells these with an accent, which it then drops.
  for (const auto& [letter, spelling] : {std::pair("я", "ia"), std::pair("ю", "iu"), std::pair("дж", "j")}) {
    folded = replace_all(folded, letter, spelling);
  }
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(folded);
  if (transliterator) {
    transliterator->transliterate(text);
  }
  std::string latin;
  return ascii_lower(text.toUTF8String(latin));
}

double share_alike(std::string_view first, std::string_view second) {
  const size_t longest = std::max(first.size(), second.size());
  return longest == 0 ? 0 : 1 - static_cast<double>(edit_distance<char>(first, second)) / static_cast<double>(longest);
}

}  // namespace

std::string sound_of(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 15> k_same_sounds{{
      {"ph", "f"},
      {"ch", "c"},
      {"ce", "se"},
      {"ci", "si"},
      {"cy", "si"},
      {"c", "k"},
      {"q", "k"},
      {"x", "ks"},
      {"h", ""},
      {"w", "v"},
      {"b", "v"},
      {"y", "i"},
      {"j", "i"},
      {"z", "s"},
      {"l", "r"},
  }};
  std::string latin = in_latin_letters(word);
  for (const auto& [letters, same] : k_same_sounds) {
    latin = replace_all(latin, letters, same);
  }
  std::string sound;
  for (const char letter : latin) {
    if (is_ascii_letter(letter) && !sound.ends_with(letter)) {
      sound += letter;
    }
  }
  return sound;
}

std::string consonants_of(std::string_view sound) {
  std::string consonants(sound);
  std::erase_if(consonants, [](char letter) { return std::string_view("aeiou").find(letter) != std::string::npos; });
  return consonants;
}

double likeness_of_sounds(std::string_view first, std::string_view second) {
  return (share_alike(first, second) + share_alike(consonants_of(first), consonants_of(second))) / 2;
}

}  // namespace tomeglot
