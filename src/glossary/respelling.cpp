#include "glossary/respelling.hpp"

#include <algorithm>
#include <map>

#include "book/words.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

using Parts = std::vector<std::string_view>;

Parts parts_missing_from(const Parts& parts, const Parts& others) {
  Parts missing;
  std::ranges::copy_if(parts, std::back_inserter(missing),
                       [&](auto part) { return std::ranges::count(others, part) == 0; });
  return missing;
}

/// Collects replacements in one text. The first to claim a place keeps it.
class Respeller {
 public:
  Respeller(std::string_view text, const GlossaryEntry& before, const NameWords& others, const Inflector& inflector)
      : m_text(text), m_words(words_in(text)), m_others(others), m_inflector(inflector) {
    for (const std::string& form : before.forms) {
      const Parts words = split_words(form);
      const Parts headwords = split_words(before.target);
      for (size_t index = 0; index < words.size() && words.size() == headwords.size(); ++index) {
        m_listed_forms.emplace(words[index], headwords[index]);
      }
    }
  }

  /// The whole name first, then each part of it that has a successor: Voss is also named alone.
  void replace(std::string_view before, std::string_view after) {
    const Parts gone = parts_missing_from(split_words(before), split_words(after));
    const Parts come = parts_missing_from(split_words(after), split_words(before));
    const bool parts_pair_up = gone.size() == come.size();
    const auto is_ours_alone = [&](std::string_view part) { return starts_with_capital(part) && !m_others.has(part); };
    const bool has_names = is_name(before) || std::ranges::all_of(gone, is_ours_alone);  // доктор Уотсон
    if (!parts_pair_up || gone.empty() || !has_names || split_words(before).size() != split_words(after).size()) {
      replace_whole(before, after);
    }
    for (size_t index = 0; index < gone.size() && parts_pair_up && has_names; ++index) {
      if (!m_others.has(gone[index]) || is_unspaced_word(gone[index])) {
        replace_whole(gone[index], come[index]);
      }
    }
  }

  Respelling finish() && {
    Respelling result{.is_certain = m_is_certain};
    size_t copied = 0;
    for (const auto& [start, change] : m_changes) {
      result.text.append(m_text.substr(copied, start - copied)).append(change.text);
      copied = change.end;
    }
    result.text.append(m_text.substr(copied));
    return result;
  }

 private:
  struct Change {
    size_t end;
    std::string text;
  };

  static bool is_name(std::string_view text) { return starts_with_capital(text) || is_unspaced_word(text); }

  bool is_form(std::string_view word, std::string_view headword) const {
    const auto listed = m_listed_forms.find(word);
    // Without a table of endings, `is_form_of` would let Marco pass for Mara.
    const bool is_inflected = m_inflector.inflect_like(word, headword, headword) ||
                              (word.starts_with(headword) && m_inflector.is_form_of(word, headword));
    return (starts_with_capital(word) || !starts_with_capital(headword)) &&
           (is_inflected || (listed != m_listed_forms.end() && listed->second == headword));
  }

  void replace_whole(std::string_view before, std::string_view after) {
    const Parts headwords = words_in(before);
    for (size_t first = 0; !headwords.empty() && first + headwords.size() <= m_words.size(); ++first) {
      const auto words = std::span(m_words).subspan(first, headwords.size());
      const std::string_view place(words.front().begin(), words.back().end());
      const size_t start = offset_in(m_text, place);
      const auto next = m_changes.lower_bound(start + place.size());
      const bool is_free = next == m_changes.begin() || std::prev(next)->second.end <= start;
      if (is_free && place.find('<') == std::string_view::npos &&
          std::ranges::equal(words, headwords, [&](auto word, auto headword) { return is_form(word, headword); })) {
        m_changes.emplace(start, Change{start + place.size(), inflect(place, before, after)});
      }
    }
  }

  /// Names that differ in some endings still share most: Моррине and Моргане, Анну and Ольгу.
  std::optional<std::string> carry_ending(std::string_view form, std::string_view before,
                                          std::string_view after) const {
    if (auto inflected = m_inflector.inflect_like(form, before, after)) {
      return inflected;
    }
    const auto [ending, dropped] = std::ranges::mismatch(form, before);
    if (!after.ends_with(std::string_view(dropped, before.end()))) {
      return std::nullopt;
    }
    const std::string inflected =
        std::string(after.begin(), after.end() - (before.end() - dropped)).append(ending, form.end());
    return m_inflector.is_form_of(inflected, after) ? std::optional(inflected) : std::nullopt;
  }

  /// If not, even the old name's plain form may stand for any case: к Дарси, к Денису.
  bool decline_alike(std::string_view before, std::string_view after) const {
    const std::vector<std::string> forms = m_inflector.forms_of(before);
    const auto carries_over = [&](const std::string& form) {
      return carry_ending(form, forms[0], fold_case(after)).has_value();
    };
    return (forms.size() > 1) == (m_inflector.forms_of(after).size() > 1) &&
           2 * std::ranges::count_if(forms, carries_over) > std::ssize(forms);
  }

  /// A common noun may have another gender, and a first letter can decide the word before it: о Ватсоне, об Уотсоне.
  std::string inflect(std::string_view form, std::string_view before, std::string_view after) {
    const bool is_one_word = words_in(before).size() == 1 && words_in(after).size() == 1;
    const auto inflected = is_one_word ? carry_ending(form, before, after) : std::nullopt;
    m_is_certain = m_is_certain && inflected && starts_with_capital(before) &&
                   to_utf32(before)[0] == to_utf32(after)[0] && decline_alike(before, after);
    return inflected.value_or(std::string(after));
  }

  std::string_view m_text;
  Parts m_words;
  const NameWords& m_others;
  const Inflector& m_inflector;
  std::map<std::string_view, std::string_view> m_listed_forms;
  std::map<size_t, Change> m_changes;  ///< by where they start
  bool m_is_certain = true;
};

}  // namespace

NameWords::NameWords(std::span<const GlossaryEntry* const> entries, const Inflector& inflector)
    : m_inflector(inflector) {
  for (const GlossaryEntry* entry : entries) {
    add(entry->target);
    for (const Alias& alias : entry->aliases) {
      add(alias.target);
    }
    for (const std::string& form : entry->forms) {
      add(form);
    }
  }
}

bool NameWords::has(std::string_view word) const {
  return std::ranges::any_of(m_words, [&](const std::string& headword) {
    return word == headword ||
           ((starts_with_capital(word) || !starts_with_capital(headword)) && m_inflector.is_form_of(word, headword));
  });
}

void NameWords::add(std::string_view rendering) {
  const Parts words = words_in(rendering);
  m_words.insert(m_words.end(), words.begin(), words.end());
  m_longest = std::max(m_longest, words.size());
}

Respelling respell(std::string_view text, const GlossaryEntry& before, const GlossaryEntry& after,
                   const NameWords& others, const Inflector& inflector) {
  Respeller respeller(text, before, others, inflector);
  const auto replace = [&](const std::string& old_target, const std::string& target) {
    if (has_letters(old_target) && has_letters(target) && old_target != target) {
      respeller.replace(old_target, target);
    }
  };
  replace(before.target, after.target);
  for (const Alias& alias : after.aliases) {
    if (const auto old = std::ranges::find(before.aliases, alias.source, &Alias::source); old != before.aliases.end()) {
      replace(old->target, alias.target);
    }
  }
  return std::move(respeller).finish();
}

std::string with_forms_of(std::string_view text, std::string_view earlier, const NameWords& name) {
  using Place = std::pair<std::string_view, char32_t>;  // the word before, and the first letter
  std::map<Place, std::string_view> forms;              // empty where they differ
  std::string_view previous;
  for (const std::string_view word : words_in(earlier)) {
    if (name.has(word)) {
      std::string_view& form = forms.emplace(Place{previous, character_at(word, 0)}, word).first->second;
      form = form == word ? form : "";
    }
    previous = word;
  }
  std::string result;
  size_t copied = 0;
  previous = {};
  for (const std::string_view word : words_in(text)) {
    const auto form = forms.find({previous, character_at(word, 0)});
    previous = word;
    if (form != forms.end() && !form->second.empty() && name.has(word)) {
      previous = form->second;
      result.append(text.substr(copied, offset_in(text, word) - copied)).append(form->second);
      copied = offset_in(text, word) + word.size();
    }
  }
  return result.append(text.substr(copied));
}

}  // namespace tomeglot
