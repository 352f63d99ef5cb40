#include "text/pattern.hpp"

#include <unicode/regex.h>

#include <chrono>

#include "util/error.hpp"

namespace tomeglot {
namespace {

icu::UnicodeString searchable(std::string_view text) {
  return icu::UnicodeString::fromUTF8(text).findAndReplace(u"ё", u"е").findAndReplace(u"Ё", u"Е");
}

}  // namespace

struct SearchPattern::Matcher {
  icu::RegexMatcher regex;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

SearchPattern::SearchPattern(std::string_view pattern, Options options) {
  constexpr int k_most_steps = 1000;  // of about a millisecond, in one text
  UErrorCode status = U_ZERO_ERROR;
  const uint32_t flags = (options.is_regex ? 0 : UREGEX_LITERAL) | (options.matches_case ? 0 : UREGEX_CASE_INSENSITIVE);
  m_matcher.reset(new Matcher{{searchable(pattern), flags, status}});  // NOLINT(*-make-unique): it cannot be moved
  m_matcher->regex.setTimeLimit(k_most_steps, status);
  if (U_FAILURE(status) != 0) {
    throw InputError("'{}' is not a regular expression: {}", pattern,
                     status == U_REGEX_MISMATCHED_PAREN || status == U_REGEX_MISSING_CLOSE_BRACKET
                         ? "a bracket has no partner"
                         : "check its marks, or search for it as plain text");
  }
}

SearchPattern::~SearchPattern() = default;

std::vector<std::pair<int, int>> SearchPattern::find_in(std::string_view text) {
  constexpr std::chrono::seconds k_longest_search(20);
  const icu::UnicodeString subject = searchable(text);
  icu::RegexMatcher& regex = m_matcher->regex.reset(subject);
  std::vector<std::pair<int, int>> matches;
  UErrorCode status = U_ZERO_ERROR;
  while (regex.find(status) != 0) {
    if (const std::pair match(regex.start(status), regex.end(status)); match.first < match.second) {
      matches.push_back(match);
    }
  }
  if (U_FAILURE(status) != 0 || std::chrono::steady_clock::now() - m_matcher->started > k_longest_search) {
    throw InputError("this expression takes too long to try. Avoid a repeat within a repeat, such as (a+)+");
  }
  return matches;
}

}  // namespace tomeglot
