#include "checks/meaning.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "book/words.hpp"
#include "checks/finding_kinds.hpp"
#include "text/stemmer.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using FoldedWords = std::vector<std::string>;

FoldedWords folded_words_of(std::string_view text) {
  return transformed(words_in(text), [](std::string_view word) { return fold_case(word); });
}

/// In a script without spaces, an item of a list may stand anywhere.
ptrdiff_t count_listed(std::string_view text, const WordLists& lists, std::string_view list) {
  const std::string folded = fold_case(text);
  ptrdiff_t count =
      std::ranges::count_if(split_spaced_words(folded), [&](std::string_view word) { return lists.has(list, word); });
  for (const std::string& item : lists.words(list)) {
    if (is_unspaced_word(item)) {
      count += (std::ssize(folded) - std::ssize(replace_all(folded, item, ""))) / std::ssize(item);
    }
  }
  return count;
}

/// The words of one text that the other has less often.
FoldedWords words_only_in(std::string_view text, std::string_view other) {
  FoldedWords own = folded_words_of(text);
  FoldedWords others = folded_words_of(other);
  std::ranges::sort(own);
  std::ranges::sort(others);
  FoldedWords rest;
  std::ranges::set_difference(own, others, std::back_inserter(rest));
  return rest;
}

/// How many words have been made their own opposites, as "прав" is by "неправ".
ptrdiff_t count_prefixed(const FoldedWords& bare, const FoldedWords& prefixed, const WordLists& lists) {
  return std::ranges::count_if(bare, [&](const std::string& word) {
    return std::ranges::any_of(lists.words("negative_prefixes"), [&](const std::string& prefix) {
      return std::ranges::count(prefixed, prefix + word) > 0;
    });
  });
}

/// "Не правда" and "неправда" deny alike.
ptrdiff_t count_new_denials(std::string_view before, std::string_view after, const WordLists& lists) {
  const FoldedWords lost = words_only_in(before, after);
  const FoldedWords gained = words_only_in(after, before);
  return count_listed(after, lists, "negations") - count_listed(before, lists, "negations") +
         count_prefixed(lost, gained, lists) - count_prefixed(gained, lost, lists);
}

bool has_same_letters(std::string_view before, std::string_view after) {
  return join(folded_words_of(before), "") == join(folded_words_of(after), "");
}

/// Whether words of one list have taken the place of words of the other.
bool swaps_lists(std::string_view before, std::string_view after, const WordLists& lists, std::string_view one,
                 std::string_view other) {
  const auto growth = [&](std::string_view list) {
    return count_listed(after, lists, list) - count_listed(before, lists, list);
  };
  return growth(one) * growth(other) < 0;
}

}  // namespace

bool alters_a_fact(std::string_view before, std::string_view after, const Language& language) {
  const WordLists& lists = WordLists::of(language);
  return !has_same_letters(before, after) &&
         (count_new_denials(before, after, lists) != 0 ||
          swaps_lists(before, after, lists, "you.formal", "you.informal") ||
          swaps_lists(before, after, lists, "third_person.male", "third_person.female") ||
          numbers_spelled_in(before, lists) != numbers_spelled_in(after, lists));
}

bool is_borne_out(const Sample& before, std::string_view after) {
  const WordLists& from = WordLists::of(before.languages.source);
  const WordLists& to = WordLists::of(before.languages.target);
  const std::string_view text = before.translation;
  if (!alters_a_fact(text, after, before.languages.target)) {
    return true;
  }
  const auto comes_closer = [&](std::string_view list, ptrdiff_t growth) {
    const ptrdiff_t lacking = count_listed(before.source, from, list) - count_listed(text, to, list);
    return growth == 0 || (!from.words(list).empty() && std::abs(lacking - growth) < std::abs(lacking));
  };
  const auto growth_of = [&](std::string_view list) {
    return count_listed(after, to, list) - count_listed(text, to, list);
  };
  const bool keeps_persons = !swaps_lists(text, after, to, "third_person.male", "third_person.female") ||
                             comes_closer("third_person.male", growth_of("third_person.male")) ||
                             comes_closer("third_person.female", growth_of("third_person.female"));
  // The source may have one "you" for both, so only a mixture is surely wrong.
  const bool keeps_address = !swaps_lists(text, after, to, "you.formal", "you.informal") || check_address(before);
  const std::set<int64_t> given = numbers_spelled_in(before.source, from);
  const std::set<int64_t> had = numbers_spelled_in(text, to);
  const bool keeps_numbers = std::ranges::all_of(
      numbers_spelled_in(after, to), [&](int64_t number) { return had.contains(number) || given.contains(number); });
  return comes_closer("negations", count_new_denials(text, after, to)) && keeps_persons && keeps_address &&
         keeps_numbers;
}

bool is_reworded(std::string_view before, std::string_view after, const Language& language) {
  constexpr size_t k_longest_particle = 2;
  constexpr size_t k_most_characters = 3;  // in a script without spaces
  const WordLists& lists = WordLists::of(language);
  const Stemmer stemmer(language);
  const auto is_like = [&](const std::string& word, const std::string& other) {
    return edit_distance<char32_t>(to_utf32(word), to_utf32(other)) <=
               std::max<size_t>(2, count_characters(word) / 4) ||
           stemmer.stem(word) == stemmer.stem(other);
  };
  const auto has_own_word = [&](std::string_view text, std::string_view other_text) {
    const FoldedWords own = words_only_in(text, other_text);
    const FoldedWords others = words_only_in(other_text, text);
    const FoldedWords all = folded_words_of(text);
    return static_cast<size_t>(std::ranges::count_if(own, is_unspaced_word)) > k_most_characters ||
           std::ranges::any_of(own, [&](const std::string& word) {
             const bool was_doubled = !std::ranges::search_n(all, 2, word).empty();
             const bool is_swapped_particle = lists.has("common", word) && !others.empty();
             return count_characters(word) > k_longest_particle && !is_swapped_particle && !was_doubled &&
                    std::ranges::none_of(others, std::bind_front(is_like, word));
           });
  };
  return !has_same_letters(before, after) && (has_own_word(before, after) || has_own_word(after, before));
}

}  // namespace tomeglot
