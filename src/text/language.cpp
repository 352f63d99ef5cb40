#include "text/language.hpp"

#include <fmt/core.h>
#include <unicode/uloc.h>
#include <unicode/ures.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "text/utf16.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Length in characters, against English. docs/pipeline.md says where the figures come from.
std::optional<double> relative_length(std::string_view code) {
  static const std::map<std::string_view, double> lengths{
      {"de", 1.13}, {"en", 1.0},  {"es", 1.067}, {"fr", 1.135}, {"ja", 0.46},
      {"pl", 1.01}, {"pt", 1.05}, {"ru", 1.0},   {"tr", 0.988}, {"zh", 0.36},
  };
  return look_up(lengths, code);
}

/// `part` is a function such as `uloc_getScript`. A locale is ICU's spelling of a tag: "sr_Latn".
std::string part_of_locale(const std::string& locale, int32_t (*part)(const char*, char*, int32_t, UErrorCode*)) {
  return written_by_icu<char>(ULOC_FULLNAME_CAPACITY, [&](auto... buffer) { return part(locale.c_str(), buffer...); });
}

std::string language_name(const std::string& locale, const std::string& reader = "en",
                          decltype(&uloc_getDisplayName) display = uloc_getDisplayLanguage) {
  return to_utf8(written_by_icu(ULOC_FULLNAME_CAPACITY,
                                [&](auto... buffer) { return display(locale.c_str(), reader.c_str(), buffer...); }));
}

/// What takes the place of an outdated code: "he" of the language "iw", and "GB" of the territory "UK".
std::string current_code(const char* kind, const std::string& code) {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<UResourceBundle, decltype(&ures_close)> table(ures_openDirect(nullptr, "metadata", &status),
                                                                ures_close);
  for (const char* key : {"alias", kind, code.c_str()}) {
    table.reset(ures_getByKey(table.get(), key, nullptr, &status));
  }
  const char16_t* codes = ures_getStringByKey(table.get(), "replacement", nullptr, &status);
  return U_SUCCESS(status) != 0 ? std::string(split(to_utf8(codes), ' ').front()) : code;
}

/// Empty unless all of it is a tag.
std::string locale_of_tag(const std::string& tag) {
  int32_t parsed = 0;
  const std::string locale =
      written_by_icu<char>(ULOC_FULLNAME_CAPACITY, [&](char* buffer, int32_t room, UErrorCode* status) {
        return uloc_forLanguageTag(tag.c_str(), buffer, room, &parsed, status);
      });
  if (parsed != std::ssize(tag)) {
    return "";
  }
  const std::string language = current_code("language", part_of_locale(locale, uloc_getLanguage));  // "sh" is "sr_Latn"
  const auto own_or_implied = [&](auto part) {
    const std::string own = part_of_locale(locale, part);
    return own.empty() ? part_of_locale(language, part) : own;
  };
  const std::string script = own_or_implied(uloc_getScript);
  const std::string parts =
      fmt::format("{}{}{}_{}_{}", part_of_locale(language, uloc_getLanguage), script.empty() ? "" : "_", script,
                  current_code("territory", own_or_implied(uloc_getCountry)), part_of_locale(locale, uloc_getVariant));
  return parts.substr(0, parts.find_last_not_of('_') + 1) + locale.substr(std::min(locale.find('@'), locale.size()));
}

std::optional<std::string> find_locale(std::string_view text) {
  const std::string wanted = ascii_lower(replace_all(trim(text), "_", "-"));
  std::string tagged = locale_of_tag(wanted);
  // ICU gives the code back when it has no name for it.
  const std::string code = part_of_locale(tagged, uloc_getLanguage);
  if (!code.empty() && !is_one_of(code, "und mul zxx") && language_name(tagged) != code) {
    return tagged;
  }
  for (const char* const* known = uloc_getISOLanguages(); *known != nullptr; ++known) {
    if (ascii_lower(language_name(*known)) == wanted) {
      return *known;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Language> Language::parse(std::string_view text) {
  const auto locale = find_locale(text);
  if (!locale) {
    return std::nullopt;
  }
  Language language{
      .tag = written_by_icu<char>(ULOC_FULLNAME_CAPACITY,
                                  [&](char* buffer, int32_t room, UErrorCode* status) {
                                    return uloc_toLanguageTag(locale->c_str(), buffer, room, 0, status);
                                  }),
      .code = part_of_locale(*locale, uloc_getLanguage),
      .name = language_name(*locale, "en", uloc_getDisplayName),
      .right_to_left = uloc_isRightToLeft(locale->c_str()) != 0,
  };
  UErrorCode status = U_ZERO_ERROR;
  std::array<UScriptCode, 4> scripts{};
  const int count =
      uscript_getCode(part_of_locale(*locale, uloc_addLikelySubtags).c_str(), scripts.data(), scripts.size(), &status);
  language.scripts.assign(scripts.begin(), scripts.begin() + (U_SUCCESS(status) != 0 ? count : 0));
  if (std::ranges::count(language.scripts, USCRIPT_BOPOMOFO) > 0 || language.code == "yue") {
    language.scripts.push_back(USCRIPT_HAN);
  }
  if (language.code == "sr" && part_of_locale(*locale, uloc_getScript).empty()) {
    language.scripts = {USCRIPT_CYRILLIC, USCRIPT_LATIN};
  }
  language.spaces_between_sentences = !is_one_of(language.code, "ja zh yue");
  return language;
}

bool Language::writes(char32_t letter) const {
  return scripts.empty() || std::ranges::any_of(scripts, [&](int script) {
           return uscript_hasScript(static_cast<UChar32>(letter), static_cast<UScriptCode>(script)) != 0;
         });
}

std::string Language::sample_words() const {
  std::string words;
  for (const char* const* known = uloc_getISOLanguages(); *known != nullptr; ++known) {
    if (std::string_view(*known).size() == 2) {
      words += language_name(*known, tag) + (spaces_between_sentences ? " " : "");
    }
  }
  return words;
}

std::optional<double> LanguagePair::usual_length_ratio() const {
  if (source.code == target.code) {
    return 1.0;
  }
  const auto from = relative_length(source.code);
  const auto to = relative_length(target.code);
  return from && to ? std::optional(*to / *from) : std::nullopt;
}

}  // namespace tomeglot
