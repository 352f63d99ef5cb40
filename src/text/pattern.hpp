#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace tomeglot {

/// What a person searches for. In it, and in the text, ё counts as е. One thread uses it.
class SearchPattern {
 public:
  struct Options {
    bool is_regex = false;  ///< in ICU's syntax, which is much like Perl's
    bool matches_case = false;
  };

  /// Throws if it is no regular expression.
  SearchPattern(std::string_view pattern, Options options);
  ~SearchPattern();
  SearchPattern(const SearchPattern&) = delete;
  SearchPattern& operator=(const SearchPattern&) = delete;

  /// The start and the end of each match that is not empty, in UTF-16 units as a browser counts. Throws if the pattern
  /// takes too long.
  std::vector<std::pair<int, int>> find_in(std::string_view text);

 private:
  struct Matcher;
  std::unique_ptr<Matcher> m_matcher;
};

}  // namespace tomeglot
