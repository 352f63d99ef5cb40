#include "text/pattern.hpp"

#include <unicode/uregex.h>

#include <algorithm>
#include <chrono>

#include "text/utf16.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

std::u16string searchable(std::string_view text) {
  std::u16string wide = to_utf16(text);
  std::ranges::replace(wide, u'ё', u'е');
  std::ranges::replace(wide, u'Ё', u'Е');
  return wide;
}

}  // namespace

struct SearchPattern::Matcher {
  std::unique_ptr<URegularExpression, decltype(&uregex_close)> regex{nullptr, uregex_close};
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

SearchPattern::SearchPattern(std::string_view pattern, Options options) : m_matcher(std::make_unique<Matcher>()) {
  constexpr int k_most_steps = 1000;  // of about a millisecond, in one text
  UErrorCode status = U_ZERO_ERROR;
  const uint32_t flags = (options.is_regex ? 0 : UREGEX_LITERAL) | (options.matches_case ? 0 : UREGEX_CASE_INSENSITIVE);
  const std::u16string sought = searchable(pattern);
  const int32_t size = sought.empty() ? -1 : static_cast<int32_t>(sought.size());  // ICU refuses a size of 0
  m_matcher->regex.reset(uregex_open(sought.c_str(), size, flags, nullptr, &status));
  uregex_setTimeLimit(m_matcher->regex.get(), k_most_steps, &status);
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
  const std::u16string subject = searchable(text);
  URegularExpression* regex = m_matcher->regex.get();
  std::vector<std::pair<int, int>> matches;
  UErrorCode status = U_ZERO_ERROR;
  uregex_setText(regex, subject.data(), static_cast<int32_t>(subject.size()), &status);
  while (uregex_findNext(regex, &status) != 0) {
    if (const std::pair match(uregex_start(regex, 0, &status), uregex_end(regex, 0, &status));
        match.first < match.second) {
      matches.push_back(match);
    }
  }
  if (U_FAILURE(status) != 0 || std::chrono::steady_clock::now() - m_matcher->started > k_longest_search) {
    throw InputError("this expression takes too long to try. Avoid a repeat within a repeat, such as (a+)+");
  }
  return matches;
}

}  // namespace tomeglot
