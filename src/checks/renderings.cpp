#include "checks/renderings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "glossary/short_forms.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool has_unspaced(std::string_view text) {
  return std::ranges::any_of(to_utf32(text), is_unspaced);
}

size_t count_titles(std::string_view text, Gender gender, const Language& language) {
  const WordLists& lists = WordLists::of(language);
  const std::string list = fmt::format("titles.{}", k_genders[gender]);
  size_t count = std::ranges::count_if(tokenize(text), [&](const Token& word) { return lists.has(list, word.folded); });
  for (const std::string& title : lists.words(list)) {
    for (size_t at = text.find(title); has_unspaced(title) && at != std::string_view::npos;
         at = text.find(title, at + 1)) {
      ++count;
    }
  }
  return count;
}

NameWord name_word(const std::string& text, const Inflector& inflector) {
  NameWord word{text, inflector.forms_of(text), starts_with_capital(text), count_characters(text), 0, ~LetterSet{0}};
  for (const std::string& form : word.forms) {
    word.in_any_form |= letters_in(form);
    word.in_every_form &= letters_in(form);
  }
  return word;
}

/// Works out what the mentions of one entry call for.
class Expectation {
 public:
  Expectation(const GlossaryEntry& entry, const LanguagePair& languages)
      : m_from(WordLists::of(languages.source)),
        m_to(WordLists::of(languages.target)),
        m_inflector(languages.target),
        m_spellings(entry.aliases) {
    m_spellings.insert(m_spellings.begin(), {entry.source, entry.target});
    std::erase_if(m_spellings, [](const Alias& spelling) { return spelling.target.empty(); });
  }

  void add_renderings(ExpectedName& name) const {
    for (const Alias& spelling : m_spellings) {
      add_rendering(name, spelling.target);
    }
    for (const std::string& form : name.entry->forms) {
      add_rendering(name, form);
    }
    std::ranges::stable_sort(name.strings, std::greater{}, &std::string::size);
  }

  void add_mention(ExpectedName& name, const Mention& mention) const {
    const std::string target = target_of(mention.spelling);
    name.has_lookalike = name.has_lookalike || target.empty();
    if (target.empty()) {
      return;
    }
    const std::vector<std::string> words = telling_words(mention.spelling.source, m_from);
    name.source_words.insert(words.begin(), words.end());
    // "Voss" is given all of "Kapteeni Voss", where the title is not known as one, but calls for one word of it.
    const size_t in_target = has_unspaced(target) ? 1 : telling_words(target, m_to).size();
    name.owed += static_cast<int>(mention.spelling.target.empty() ? std::min(in_target, words.size()) : in_target);
    name.required = name.required || mention.certain;
    if (name.target.empty()) {
      name.source = mention.spelling.source;
      name.target = target;
    }
  }

 private:
  void add_rendering(ExpectedName& name, const std::string& target) const {
    if (has_unspaced(target) || !has_letters(target)) {
      name.strings.push_back(target);
      if (const std::vector<std::string> parts = parts_of_string(target); parts.size() > 1) {
        name.strings.insert(name.strings.end(), parts.begin(), parts.end());
      }
      return;
    }
    for (const std::string& word : telling_words(target, m_to)) {
      if (std::ranges::count(name.words, word, &NameWord::text) == 0) {
        name.words.push_back(name_word(word, m_inflector));
      }
    }
  }

  /// The names on either side of a "·", without their titles.
  std::vector<std::string> parts_of_string(std::string_view target) const {
    std::vector<std::string> parts;
    for (std::string_view part : split_words(target)) {
      for (const std::string& title : m_to.words("titles")) {
        if (part.size() > title.size() && part.ends_with(title)) {
          parts.emplace_back(part);
          part.remove_suffix(title.size());
        }
      }
      parts.emplace_back(part);
    }
    return parts;
  }

  /// Its own, or the matching words of a spelling that has one. Empty if there is no telling.
  std::string target_of(const Alias& alias) const {
    if (!alias.target.empty()) {
      return alias.target;
    }
    const std::vector<std::string> wanted = telling_words(alias.source, m_from);
    for (const auto& [source, target] : m_spellings) {
      const std::vector<std::string> sources = telling_words(source, m_from);
      const std::vector<std::string> targets =
          has_unspaced(target) ? parts_of_string(target) : telling_words(target, m_to);
      std::vector<std::string> picked;
      for (const std::string& word : wanted) {
        if (const size_t index = std::ranges::find(sources, word) - sources.begin(); index < sources.size()) {
          picked.push_back(sources.size() == targets.size() ? targets[index] : target);
        }
      }
      if (!picked.empty()) {
        return sources.size() == targets.size() ? join(picked, " ") : target;
      }
    }
    return "";
  }

  const WordLists& m_from;
  const WordLists& m_to;
  Inflector m_inflector;
  std::vector<Alias> m_spellings;  ///< those that have a target
};

bool has_lookalike_among(const std::map<std::u32string, LetterSet>& capitalised, const ExpectedName& name) {
  return std::ranges::any_of(name.source_words, [&](const std::string& own) {
    const std::u32string wanted = to_utf32(fold_case(own));
    const LetterSet letters = letters_in(fold_case(own));
    const size_t reach = (wanted.size() + 2) / 3;
    return std::ranges::any_of(capitalised, [&](const auto& word) {
      return std::max(count_missing(letters, word.second), count_missing(word.second, letters)) <= reach &&
             word.first != wanted && edit_distance<char32_t>(word.first, wanted) <= reach;
    });
  });
}

/// "The Eloi", "a Martian" and "Martians".
bool names_a_kind(const Mention& mention, const Sample& sample) {
  const WordLists& lists = WordLists::of(sample.languages.source);
  const std::string_view before = trim(std::string_view(sample.source).substr(0, mention.at));
  return lists.has("articles", fold_case(before.substr(before.find_last_of(' ') + 1))) ||
         (mention.entry->gender == Gender::unknown &&
          lists.ends_in("kind_endings", fold_case(sample.source.substr(mention.at, mention.size))));
}

/// Whether the translation has more of "he" than the source has, or of "him". One may then stand for a name.
bool has_spare_pronoun(Gender gender, const Sample& sample) {
  if (gender == Gender::unknown) {
    return has_spare_pronoun(Gender::male, sample) || has_spare_pronoun(Gender::female, sample);
  }
  const auto count = [&](std::string_view text, const Language& language, size_t row) {
    const auto& rows = WordLists::of(language).rows(fmt::format("third_person.{}", k_genders[gender]));
    const std::string folded = fold_case(text);
    return std::ranges::count_if(split_words(folded), [&](std::string_view word) {
      return row < rows.size() && std::ranges::count(rows[row], word) > 0;
    });
  };
  const auto is_spare = [&](size_t row) {
    return count(sample.translation, sample.languages.target, row) > count(sample.source, sample.languages.source, row);
  };
  return !WordLists::of(sample.languages.source).words("third_person.male").empty() && (is_spare(0) || is_spare(1));
}

}  // namespace

std::vector<ExpectedName> expected_names(const Sample& sample) {
  std::vector<ExpectedName> names;
  std::map<const GlossaryEntry*, size_t> places;
  for (const Mention& mention : sample.glossary->mentions_in(sample.source)) {
    const Expectation expectation(*mention.entry, sample.languages);
    const auto [place, is_new] = places.emplace(mention.entry, names.size());
    if (is_new) {
      names.push_back({mention.entry});
      expectation.add_renderings(names.back());
    }
    expectation.add_mention(names[place->second], mention);
    names[place->second].is_kind |= names_a_kind(mention, sample);
  }
  std::map<std::u32string, LetterSet> capitalised;
  for (const Token& word : tokenize(names.empty() ? std::string_view() : sample.source)) {
    if (word.capital) {
      capitalised.emplace(to_utf32(word.folded), letters_in(word.folded));
    }
  }
  for (ExpectedName& name : names) {
    name.has_lookalike = name.has_lookalike || has_lookalike_among(capitalised, name);
    name.required = name.required && !(is_character(*name.entry) && has_spare_pronoun(name.entry->gender, sample));
  }
  return names;
}

bool is_called_by_title(Gender gender, const Sample& sample) {
  const size_t in_source = count_titles(sample.source, gender, sample.languages.source);
  return in_source > 0 && count_titles(sample.translation, gender, sample.languages.target) > in_source;
}

FormMatcher::FormMatcher(std::span<ExpectedName> names, const Language& target)
    : m_lists(WordLists::of(target)),
      m_inflector(target),
      m_stemmer(target),
      m_has_table(!m_lists.rows("endings").empty()) {
  for (ExpectedName& name : names) {
    for (const NameWord& word : name.words) {
      const std::string_view headword = word.forms[0];
      // A stem may differ from its word in any letter, though hardly in the first.
      std::string_view start =
          headword.substr(0, word.is_capitalised ? headword.size() / 2 : character_starts(headword)[1]);
      for (const std::string& form : word.forms) {
        start = {start.begin(), std::ranges::mismatch(start, form).in1};
      }
      m_by_start.emplace(may_be_inside(word, name) ? "" : start, std::pair(&name, &word));
    }
  }
}

std::set<ExpectedName*> FormMatcher::names_rendered_by(const Token& token) const {
  std::set<ExpectedName*> names;
  for (size_t size = 0; size <= token.folded.size(); ++size) {
    const std::string_view start(token.folded.data(), size);
    auto found = m_by_start.lower_bound(start);
    if (found == m_by_start.end() || !found->first.starts_with(start)) {
      break;
    }
    for (; found != m_by_start.end() && found->first == start; ++found) {
      if (const auto [name, word] = found->second; renders(token, *word, *name)) {
        names.insert(name);
      }
    }
  }
  return names;
}

bool FormMatcher::may_be_inside(const NameWord& word, const ExpectedName& name) const {
  return (m_lists.has_trait("compounds") && !is_character(*name.entry)) || (!m_has_table && !word.is_capitalised);
}

bool FormMatcher::renders(const Token& token, const NameWord& word, const ExpectedName& name) const {
  constexpr size_t k_shortest_in_a_compound = 4;
  const std::string& headword = word.forms[0];
  if (m_has_table ? std::ranges::count(word.forms, token.folded) > 0 : m_inflector.is_form_of(token.folded, headword)) {
    return token.capital || !word.is_capitalised || !is_character(*name.entry) || name.is_kind ||
           m_lists.has("titles", headword);
  }
  if (!word.is_capitalised && m_stemmer.stem(token.folded) == m_stemmer.stem(headword)) {
    return true;
  }
  return (contains(token.folded, headword) && count_characters(headword) >= k_shortest_in_a_compound &&
          may_be_inside(word, name)) ||
         (token.folded.starts_with(headword.substr(0, headword.size() / 2)) &&
          m_inflector.is_derived_from(token.folded, headword));
}

}  // namespace tomeglot
