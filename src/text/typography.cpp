#include "text/typography.hpp"

#include <unicode/ulocdata.h>

#include <array>
#include <memory>

#include "text/alphabet.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct Convention {
  std::string_view languages;
  std::string_view quotes;
  std::string_view dialogue_dash;
  std::string_view dash;
  std::string_view spaced_marks;
  std::string_view thinking;
};

// The first row that names a language's tag or code is taken.
constexpr std::array<Convention, 12> k_conventions{{
    {"ru uk be kk", "«»„“", "— ", " — ", "", "думал|думает|думаю| мысл|размышл|про себя"},
    {"bg", "„“‘’", "— ", " — ", "", "мисл"},
    {"pl ro", "„”«»", "— ", " — ", "", "myśl|gând"},
    {"hu", "„”»«", "– ", " – ", "", "gondol"},
    {"de cs sk sl", "„“‚‘", "", " – "},
    {"fr", "«»“”", "— ", "", "«»;:!?"},
    {"es ca", "«»“”", "—"},
    {"pt-PT", "«»“”", "— ", " — ", "", "pens"},
    {"pt", "“”‘’", "— ", " — ", "", "pens"},
    {"it el", "«»“”", "", " – "},
    {"ar fa", "«»“”"},
    {"en", "“”‘’"},
}};

std::string locale_quotes(const Language& language) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<ULocaleData, decltype(&ulocdata_close)> data(ulocdata_open(language.tag.c_str(), &status),
                                                                     ulocdata_close);
  // For a language that it does not know, ICU answers with the user's own.
  if (U_FAILURE(status) != 0 || status == U_USING_DEFAULT_WARNING) {
    return "“”‘’";
  }
  std::string quotes;
  for (const auto kind :
       {ULOCDATA_QUOTATION_START, ULOCDATA_QUOTATION_END, ULOCDATA_ALT_QUOTATION_START, ULOCDATA_ALT_QUOTATION_END}) {
    std::array<UChar, 4> mark{};
    ulocdata_getDelimiter(data.get(), kind, mark.data(), mark.size(), &status);
    append_character(quotes, mark[0]);
  }
  return quotes;
}

}  // namespace

Typography typography_of(const Language& language) {
  for (const Convention& row : k_conventions) {
    if (is_one_of(language.tag, row.languages) || is_one_of(language.code, row.languages)) {
      return {std::string(row.quotes), std::string(row.dialogue_dash), std::string(row.dash),
              std::string(row.spaced_marks), row.thinking};
    }
  }
  return {locale_quotes(language)};
}

}  // namespace tomeglot
