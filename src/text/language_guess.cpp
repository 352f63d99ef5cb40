#include "text/language_guess.hpp"

// CLD2's header needs <cstdio> before it.
// clang-format off
#include <cstdio>
#include <cld2/public/compact_lang_det.h>
#include <cld2/public/encodings.h>
// clang-format on

#include <array>

#include "text/language.hpp"
#include "text/unicode.hpp"

namespace tomeglot {

LanguageGuess guess_language(std::string_view text) {
  // Ordinary prose scores about 1,000 for each KiB, and short names and Latin tags about half of that.
  constexpr double k_typical_score = 750;

  const std::string clean = collapse_spaces(text);  // CLD2 trusts its input to be valid, and reads past its end
  const CLD2::CLDHints no_hints{nullptr, nullptr, CLD2::UNKNOWN_ENCODING, CLD2::UNKNOWN_LANGUAGE};
  std::array<CLD2::Language, 3> languages{};
  std::array<int, 3> percents{};
  std::array<double, 3> scores{};
  int bytes = 0;
  bool reliable = false;
  CLD2::ExtDetectLanguageSummary(clean.c_str(), static_cast<int>(clean.size()), true, &no_hints,
                                 CLD2::kCLDFlagBestEffort, languages.data(), percents.data(), scores.data(), nullptr,
                                 &bytes, &reliable);
  const auto language = Language::parse(CLD2::LanguageCode(languages[0]));
  return language ? LanguageGuess{language->code, scores[0] >= k_typical_score} : LanguageGuess{};
}

}  // namespace tomeglot
