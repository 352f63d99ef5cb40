#include "alignment/sounds.hpp"

#include <unicode/utrans.h>

#include <array>
#include <memory>
#include <mutex>

#include "text/unicode.hpp"
#include "text/utf16.hpp"
#include "util/edit_distance.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::u16string transliterated(const std::u16string& text) {
  static std::mutex mutex;
  static const std::unique_ptr<UTransliterator, decltype(&utrans_close)> transliterator(
      [] {
        UErrorCode status = U_ZERO_ERROR;
        return utrans_openU(u"Any-Latin; Latin-ASCII", -1, UTRANS_FORWARD, nullptr, 0, nullptr, &status);
      }(),
      utrans_close);
  const std::lock_guard lock(mutex);
  return written_by_icu(2 * text.size(), [&](char16_t* buffer, int32_t room, UErrorCode* status) {
    auto size = static_cast<int32_t>(text.copy(buffer, text.size()));
    int32_t end = size;
    utrans_transUChars(transliterator.get(), buffer, &size, room, 0, &end, status);
    return size;
  });
}

std::string in_latin_letters(std::string_view word) {
  std::string folded = fold_case(word);
  if (count_characters(folded) == folded.size()) {
    return folded;
  }
  // ICU spells these with an accent, which it then drops.
  for (const auto& [letter, spelling] : {std::pair("я", "ia"), std::pair("ю", "iu"), std::pair("дж", "j")}) {
    folded = replace_all(folded, letter, spelling);
  }
  return ascii_lower(to_utf8(transliterated(to_utf16(folded))));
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
