#include "mining/name_phrase.hpp"

#include "text/unicode.hpp"
#include "util/lists.hpp"

namespace tomeglot {

void NamePhrase::locate(const TranslatedWords& words, std::span<const uint32_t> pairs, bool needs_capital) {
  const std::vector<TranslatedWords::Use>& uses = words.uses();
  const auto stands_at = [&](size_t start) {
    for (size_t index = 0; index < families.size(); ++index) {
      if (start + index >= uses.size() || !families[index].has(uses[start + index].word) ||
          (index > 0 && !uses[start + index].joins())) {
        return false;
      }
    }
    return !needs_capital || uses[start + head].capital;
  };
  std::vector<uint32_t> all;
  for (const uint32_t word : families[head].words) {
    for (const uint32_t place : words.word(word).places) {
      if (place >= head && stands_at(place - head)) {
        all.push_back(static_cast<uint32_t>(place - head));
      }
    }
  }
  std::ranges::sort(all);
  starts.clear();
  pairs_with_name = pairs_in_all = 0;
  for (size_t index = 0; index < all.size(); ++index) {
    const uint32_t pair = uses[all[index]].pair;
    const size_t is_new = index == 0 || uses[all[index - 1]].pair != pair ? 1 : 0;
    pairs_in_all += is_new;
    if (std::ranges::binary_search(pairs, pair)) {
      starts.push_back(all[index]);
      pairs_with_name += is_new;
    }
  }
}

std::string NamePhrase::dictionary_form(const TranslatedWords& words, const WordLists& lists) const {
  const std::vector<TranslatedWords::Use>& uses = words.uses();
  const auto is_headword = [&](uint32_t start, size_t index) {
    return words.word(uses[start + index].word).folded == families[index].headword;
  };
  // An adjective agrees with its noun, so it is taken as it stands where the noun is in its dictionary form.
  const auto is_attribute = [&](size_t index) {
    return index + 1 < families.size() && lists.ends_in("attribute_endings", families[index].headword);
  };
  const auto written_at = [&](uint32_t start) {
    const std::string_view last = uses[start + families.size() - 1].text;
    return std::string_view(uses[start].text.data(), last.data() + last.size());
  };
  std::map<std::string_view, size_t> counts;
  for (const uint32_t start : starts) {
    ++counts[written_at(start)];
  }
  const uint32_t model = *std::ranges::max_element(starts, {}, [&](uint32_t start) {
    size_t fitting = 0;
    for (size_t index = 0; index < families.size(); ++index) {
      fitting += is_headword(start, index) && !is_attribute(index) ? 1 : 0;
    }
    return std::tuple(fitting, !uses[start].opens, counts[written_at(start)]);
  });

  std::string form;
  for (size_t index = 0; index < families.size(); ++index) {
    const TranslatedWords::Use& use = uses[model + index];
    const std::string& headword = families[index].headword;
    if (index > 0) {
      const std::string_view before = uses[model + index - 1].text;
      form.append(before.data() + before.size(), use.text.data());
    }
    const bool is_small_title = use.opens && lists.has_trait("small_titles") && lists.has("titles", headword);
    if (is_small_title || (use.opens && !words.word(use.word).is_name)) {
      form += headword;
    } else if (is_headword(model, index) || (is_attribute(index) && is_headword(model, families.size() - 1))) {
      form += use.text;
    } else {
      form += spelled_like(headword, use.text);
    }
  }
  return form;
}

Gender NamePhrase::gender_by_verbs(const TranslatedWords& words, size_t least) const {
  constexpr size_t k_least_lead = 4;
  std::map<Gender, size_t> votes;
  for (const uint32_t start : starts) {
    // In another case it is not the subject.
    const TranslatedWords::Use& last = words.uses()[start + families.size() - 1];
    if (words.word(last.word).folded == families.back().headword) {
      ++votes[last.verb == Gender::unknown ? words.uses()[start].verb : last.verb];
    }
  }
  for (const auto& [gender, other] :
       {std::pair(Gender::male, Gender::female), std::pair(Gender::female, Gender::male)}) {
    if (votes[gender] >= least && votes[gender] >= k_least_lead * votes[other]) {
      return gender;
    }
  }
  return Gender::unknown;
}

}  // namespace tomeglot
