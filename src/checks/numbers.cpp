#include <fmt/core.h>

#include <algorithm>

#include "book/words.hpp"
#include "checks/finding_kinds.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct Figure {
  int64_t value;
  bool converts = false;  ///< the text has a unit, which a translator may convert
};

bool starts_a_group_of_three(std::u32string_view text) {
  const auto is_digit = [](char32_t character) { return digit_value(character).has_value(); };
  return text.size() >= 4 && is_any_of(text[0], U",.' \u00A0\u202F") &&
         std::ranges::all_of(text.substr(1, 3), is_digit) && (text.size() == 4 || !is_digit(text[4]));
}

/// Runs of capitals and digits with both in them, such as "WR417H".
std::vector<std::string_view> codes_in(std::string_view text) {
  constexpr std::string_view k_signs = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  std::vector<std::string_view> codes;
  for (size_t at = text.find_first_of(k_signs); at != std::string_view::npos;
       at = text.find_first_of(k_signs, at + codes.back().size())) {
    codes.push_back(text.substr(at, text.find_first_not_of(k_signs, at) - at));
  }
  std::erase_if(codes, [](std::string_view code) {
    return is_ascii_digit(code[0]) || std::ranges::none_of(code, is_ascii_digit);
  });
  return codes;
}

/// A translator may make up another code altogether, but one that is nearly the same is a slip.
Complaint compare_codes(const Sample& sample) {
  for (const std::string_view code : codes_in(sample.source)) {
    for (const std::string_view written : codes_in(sample.translation)) {
      if (!contains(sample.translation, code) && edit_distance<char>(code, written) * 2 <= code.size()) {
        return fmt::format("the source has {}, but the translation has {}", code, written);
      }
    }
  }
  return std::nullopt;
}

/// The 417 of "WR417H" is no number.
std::u32string without_codes(std::u32string text) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (digit_value(text[at]) && text[at - 1] >= U'A' && text[at - 1] <= U'Z') {
      text[at] = U'X';
    }
  }
  return text;
}

/// "0700" becomes "7", and "1430" becomes "14:30" if the other text has that. A full hour needs no minutes.
std::string with_plain_hours(std::string text, std::string_view other) {
  constexpr std::string_view k_digits = "0123456789";
  for (size_t at = text.find_first_of(k_digits); at != std::string::npos; at = text.find_first_of(k_digits, at)) {
    const std::string run = text.substr(at, text.find_first_not_of(k_digits, at) - at);
    const std::string hour = run.substr(run.starts_with('0') ? 1 : 0, run.starts_with('0') ? 1 : 2);
    const std::string minutes = run.size() == 4 ? run.substr(2) : "60";
    const auto parted_by = [&](char mark) { return fmt::format("{}{}{}", hour, mark, minutes); };
    if (minutes < "60" && (run.starts_with('0') || contains_any(other, {parted_by(':'), parted_by('.')}))) {
      text.replace(at, run.size(), parted_by(':'));
      at += hour.size();
    } else if (run == "00" && at > 1 && contains(":.", text.substr(at - 1, 1)) && is_ascii_digit(text[at - 2])) {
      text.erase(--at, run.size() + 1);
    } else {
      at += run.size();
    }
  }
  return text;
}

/// The 2 of "2nd lieutenant" is part of a title, for which another language has its own.
std::string without_ranks(std::string text, const WordLists& lists) {
  const std::string folded = ascii_lower(text);
  const std::vector<std::string_view> words = split_words(folded);
  for (size_t index = 1; index < words.size(); ++index) {
    const size_t at = offset_in(folded, words[index - 1]);
    const bool is_ordinal = at > 0 && is_ascii_digit(text[at - 1]) && (at == 1 || !is_ascii_digit(text[at - 2]));
    if (is_ordinal && lists.has("ranks", words[index])) {
      text[at - 1] = ' ';
    }
  }
  return text;
}

/// Whole numbers in any digits: "1,000" and "1 000" are one, while "10:26" and "3.5" are two.
std::vector<Figure> figures_in(std::string_view text, const WordLists& lists) {
  constexpr int64_t k_modulus = 1'000'000'000'000'000;
  const std::u32string characters = without_codes(to_utf32(text));
  const std::string folded = fold_case(text);
  const std::vector<std::string_view> words = split_words(folded);
  const bool has_unit = std::ranges::any_of(words, [&](std::string_view word) {
    const std::string_view before = trim(std::string_view(folded.data(), word.data()), " -");
    return lists.has("units", word) && !before.empty() && is_ascii_digit(before.back());
  });
  std::vector<Figure> figures;
  size_t digits = 0;
  bool goes_on = false;
  for (size_t at = 0; at < characters.size(); ++at) {
    if (const std::optional<int> digit = digit_value(characters[at])) {
      if (digits++ == 0 && !goes_on) {
        figures.push_back({0, has_unit});
      }
      figures.back().value = ((figures.back().value * 10) + *digit) % k_modulus;
    } else {
      // The 5.648 of the date 11.5.648 is two.
      const bool may_go_on = goes_on || at < digits + 2 || characters[at - digits - 1] != characters[at] ||
                             !digit_value(characters[at - digits - 2]);
      goes_on =
          may_go_on && digits > 0 && digits <= 3 && starts_a_group_of_three(std::u32string_view(characters).substr(at));
      digits = 0;
    }
  }
  return figures;
}

/// In a pattern, a star at either end stands for any letters.
bool fits_pattern(std::string_view word, std::string_view pattern) {
  const std::string_view core = trim(pattern, "*");
  if (pattern.starts_with('*')) {
    return contains(word, core);
  }
  return pattern.ends_with('*') ? word.starts_with(core) : word == core;
}

bool has_word_of(const WordLists::Row& number, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return std::any_of(number.begin() + 1, number.end(),
                       [&](const std::string& pattern) { return fits_pattern(word, pattern); });
  });
}

/// Whether the text has the word that the number would start with: "twenty" for 22.
bool spells_out(std::string_view text, int64_t number, const WordLists& lists) {
  const WordLists::Row* leading = nullptr;
  for (const WordLists::Row& row : lists.rows("numbers")) {
    leading = parse_number<int64_t>(row[0]).value() <= number ? &row : leading;
  }
  const std::string folded = fold_case(text);
  return leading != nullptr && has_word_of(*leading, split_words(folded));
}

/// The figures of one side that the other has in no way.
std::vector<int64_t> unmatched(const std::vector<Figure>& figures, std::vector<Figure> others,
                               std::string_view other_text, const WordLists& other_lists) {
  std::vector<int64_t> values;
  for (const Figure& figure : figures) {
    if (const auto same = std::ranges::find(others, figure.value, &Figure::value); same != others.end()) {
      others.erase(same);
    } else if (!spells_out(other_text, figure.value, other_lists)) {
      values.push_back(figure.value);
    }
  }
  return values;
}

}  // namespace

std::set<int64_t> numbers_spelled_in(std::string_view text, const WordLists& lists) {
  const std::string folded = fold_case(text);
  const std::vector<std::string_view> words = split_words(folded);
  std::set<int64_t> numbers;
  for (const WordLists::Row& row : lists.rows("numbers")) {
    // The word for 1 is also an article, or "alone".
    if (const int64_t number = parse_number<int64_t>(row[0]).value(); number > 1 && has_word_of(row, words)) {
      numbers.insert(number);
    }
  }
  return numbers;
}

/// A number may be spelled out on either side, and a measure converted or put into other words. Small numbers come from
/// nowhere in good translations too, for "both", "twice" or "May".
Complaint check_numbers(const Sample& sample) {
  constexpr int64_t k_largest_implied = 12;
  const WordLists& from = WordLists::of(sample.languages.source);
  const WordLists& to = WordLists::of(sample.languages.target);
  const std::vector<Figure> given =
      figures_in(with_plain_hours(without_ranks(sample.source, from), sample.translation), from);
  const std::vector<Figure> written = figures_in(with_plain_hours(sample.translation, sample.source), to);
  std::vector<int64_t> lost = unmatched(given, written, sample.translation, to);
  std::vector<int64_t> added = unmatched(written, given, sample.source, from);

  const std::string undotted = fold_case(replace_all(sample.source, ".", ""));
  const bool afternoon =
      std::ranges::any_of(split_words(undotted), [&](std::string_view word) { return from.has("afternoon", word); });
  std::erase_if(lost, [&](int64_t hour) { return afternoon && std::erase(added, hour + 12) > 0; });
  if (!given.empty() && given[0].converts && (written.empty() || written[0].converts)) {
    return std::nullopt;
  }
  if (!lost.empty() && !added.empty()) {
    return fmt::format("the source has the number {}, but the translation has {}", lost[0], added[0]);
  }
  if (!lost.empty() && (!to.rows("numbers").empty() || lost[0] > 100)) {
    return fmt::format("the number {} is missing", lost[0]);
  }
  if (!added.empty() && added[0] > k_largest_implied && !from.rows("numbers").empty()) {
    return fmt::format("the number {} is not in the source", added[0]);
  }
  return compare_codes(sample);
}

}  // namespace tomeglot
