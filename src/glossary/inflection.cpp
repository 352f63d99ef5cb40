#include "glossary/inflection.hpp"

#include <algorithm>

#include "text/alphabet.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_short_ending = 4;

/// For the languages without a table, where the last letter may change too: Liisa, Liisalle.
std::string_view lasting_start(std::string_view headword) {
  return count_characters(headword) > 3 ? headword.substr(0, start_of_character(headword, headword.size())) : headword;
}

bool has_short_ending(std::string_view word, std::string_view headword) {
  const size_t length = count_characters(headword);
  return word.starts_with(lasting_start(headword)) && count_characters(word) >= length &&
         count_characters(word) <= length + k_longest_short_ending;
}

/// Carries over the capitals that `word` has and its headword lacks: all of them, or the one that opens a sentence.
std::string cased_like(std::string_view text, std::string_view word, std::string_view headword) {
  const auto is_shouted = [](std::string_view each) {
    return std::ranges::all_of(to_utf32(each), [](char32_t letter) { return to_upper(letter) == letter; });
  };
  const bool all = is_shouted(word) && !is_shouted(headword);
  const bool first = starts_with_capital(word) && !starts_with_capital(headword);
  std::string cased;
  for (const char32_t letter : to_utf32(text)) {
    append_character(cased, all || (first && cased.empty()) ? to_upper(letter) : letter);
  }
  return cased;
}

}  // namespace

Inflector::Inflector(const Language& language) : m_lists(&WordLists::of(language)) {}

std::vector<std::string> Inflector::forms_of(std::string_view headword) const {
  const std::string folded = fold_case(headword);
  std::vector<std::string> forms{folded};
  for (const Paradigm& paradigm : paradigms_of(folded)) {
    for (const std::string_view ending : paradigm.endings) {
      forms.push_back(folded.substr(0, folded.size() - paradigm.dropped).append(ending));
    }
  }
  return forms;
}

std::vector<std::string> Inflector::headwords_of(std::string_view word) const {
  std::vector<std::string> headwords{std::string(word)};
  const auto consider = [&](const std::string& headword) {
    if (std::ranges::count(headwords, headword) == 0 && is_form_of(word, headword)) {
      headwords.push_back(headword);
    }
  };
  for (const WordLists::Row& row : m_lists->rows("endings")) {
    const auto sign = std::ranges::find_if(row, [](const std::string& item) { return item == "+" || item == ">"; });
    for (const std::string& ending : std::span(sign + 1, row.end())) {
      if (word.size() > ending.size() && word.ends_with(ending)) {
        const std::string stem(word.substr(0, word.size() - ending.size()));
        std::for_each(row.begin(), sign, [&](const std::string& last) { consider(*sign == ">" ? stem + last : stem); });
      }
    }
  }
  return headwords;
}

bool Inflector::is_form_of(std::string_view word, std::string_view headword) const {
  if (m_lists->rows("endings").empty()) {
    return has_short_ending(fold_case(word), fold_case(headword));
  }
  const std::string form = fold_case(word);
  const std::string whole = fold_case(headword);
  return form == whole || std::ranges::any_of(paradigms_of(whole), [&](const Paradigm& paradigm) {
           const std::string_view stem(whole.data(), whole.size() - paradigm.dropped);
           return form.starts_with(stem) && std::ranges::count(paradigm.endings, form.substr(stem.size())) > 0;
         });
}

bool Inflector::is_other_case_of(std::string_view name, std::string_view dictionary_form) const {
  if (!has_cases() || name.substr(0, 2) != dictionary_form.substr(0, 2) || name == dictionary_form) {
    return false;
  }
  const auto is_form = [&](std::string_view word, std::string_view headword) {
    const std::string folded = fold_case(headword);
    const bool ends_right = m_lists->words("declined.male").empty() || m_lists->ends_in("declined.male", folded) ||
                            m_lists->ends_in("declined.female", folded);
    return word == headword || (ends_right && is_form_of(word, headword));
  };
  return std::ranges::equal(split_words(name), split_words(dictionary_form), is_form);
}

std::vector<std::string> Inflector::keys_of_headword(std::string_view headword) const {
  return m_lists->rows("endings").empty() ? std::vector{std::string(lasting_start(headword))} : forms_of(headword);
}

std::vector<std::string_view> Inflector::keys_of_word(std::string_view word) const {
  std::vector<std::string_view> keys{word};
  if (m_lists->rows("endings").empty()) {
    for (size_t letters = count_characters(word); letters > 2 && keys.size() <= k_longest_short_ending + 1; --letters) {
      keys.push_back(word.substr(0, start_of_character(word, keys.back().size())));
    }
  }
  return keys;
}

bool Inflector::is_derived_from(std::string_view word, std::string_view headword) const {
  const std::string folded = fold_case(word);
  const std::string whole = fold_case(headword);
  std::vector<std::string> stems{whole};
  for (const Paradigm& paradigm : paradigms_of(whole)) {
    stems.push_back(whole.substr(0, whole.size() - paradigm.dropped));
  }
  return std::ranges::any_of(stems, [&](const std::string& stem) {
    return folded.starts_with(stem) && std::ranges::any_of(m_lists->words("derived"), [&](const std::string& suffix) {
             return std::string_view(folded).substr(stem.size()).starts_with(suffix);
           });
  });
}

std::optional<std::string> Inflector::inflect_like(std::string_view word, std::string_view headword,
                                                   std::string_view other) const {
  const std::vector<std::string> forms = forms_of(headword);
  const auto form = std::ranges::find(forms, fold_case(word));
  if (form == forms.begin()) {
    return cased_like(other, word, headword);
  }
  const bool alike =
      std::ranges::equal(paradigms_of(forms[0]), paradigms_of(fold_case(other)), {}, &Paradigm::row, &Paradigm::row);
  if (form == forms.end() || !alike) {
    return std::nullopt;
  }
  return cased_like(spelled_like(forms_of(other)[form - forms.begin()], other), word, headword);
}

std::vector<Inflector::Paradigm> Inflector::paradigms_of(std::string_view folded) const {
  std::vector<Paradigm> paradigms;
  for (const WordLists::Row& row : m_lists->rows("endings")) {
    const auto sign = std::ranges::find_if(row, [](const std::string& item) { return item == "+" || item == ">"; });
    const auto last = std::find_if(row.begin(), sign, [&](const std::string& letters) {
      return letters == "*" || (folded.size() > letters.size() && folded.ends_with(letters));
    });
    if (last != sign) {
      paradigms.push_back({&row, *sign == ">" ? last->size() : 0, {sign + 1, row.end()}});
    }
  }
  return paradigms;
}

std::string spelled_like(std::string_view form, std::string_view headword) {
  size_t shared = 0;
  for (size_t at = 0; at < headword.size(); shared = at) {
    next_character(headword, at);
    if (!form.starts_with(fold_case(headword.substr(0, at)))) {
      break;
    }
  }
  const std::string_view start = headword.substr(0, shared);
  return std::string(start).append(form.substr(fold_case(start).size()));
}

}  // namespace tomeglot
