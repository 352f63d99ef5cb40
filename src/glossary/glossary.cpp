#include "glossary/glossary.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {

Glossary::Glossary(std::vector<GlossaryEntry> entries, const Language& source_language)
    : m_stemmer(source_language), m_names_inflect(!is_one_of(source_language.code, "en es fr it pt ca")) {
  std::set<std::string> seen;
  for (GlossaryEntry& entry : entries) {
    if (!entry.source.empty() && seen.insert(entry.source).second) {
      add_spelling(entry.source);
      for (const std::string& alias : entry.aliases) {
        add_spelling(alias);
      }
      m_entries.push_back(std::move(entry));
    }
  }
}

std::vector<const GlossaryEntry*> Glossary::find_in(std::string_view text) const {
  if (m_entries.empty()) {
    return {};
  }
  std::map<size_t, size_t> first_mentions;
  const std::vector<std::string_view> places = split_words(text);
  const std::vector<Word> words = words_of(text);
  for (size_t index = 0; index < words.size(); ++index) {
    for (auto [found, end] = m_by_first_word.equal_range(words[index].stem); found != end; ++found) {
      const std::vector<Word>& term = found->second.words;
      const auto here = std::span(words).subspan(index, std::min(term.size(), words.size() - index));
      if (std::ranges::equal(term, here, [&](const Word& a, const Word& b) { return matches(a, b); })) {
        first_mentions.emplace(found->second.entry, places[index].data() - text.data());
      }
    }
  }
  for (const auto& [spelling, entry] : m_by_substring) {
    if (const size_t at = text.find(spelling); at != std::string_view::npos) {
      first_mentions.emplace(entry, at);
    }
  }

  std::multimap<size_t, const GlossaryEntry*> ordered;
  for (const auto& [entry, at] : first_mentions) {
    ordered.emplace(at, &m_entries[entry]);
  }
  std::vector<const GlossaryEntry*> found;
  found.reserve(ordered.size());
  for (const auto& [at, entry] : ordered) {
    found.push_back(entry);
  }
  return found;
}

void Glossary::add_spelling(const std::string& spelling) {
  const std::vector<Word> words = words_of(spelling);
  if (words.empty() || std::ranges::any_of(spelling, is_ascii_digit) ||
      std::ranges::any_of(to_utf32(spelling), is_unspaced)) {
    m_by_substring.emplace_back(spelling, m_entries.size());
    return;
  }
  // Snowball trims some names more than their other forms (Уильям to уил, Уильяма to уильям), so both are keys.
  for (const std::string& key : std::set{words[0].stem, words[0].folded}) {
    m_by_first_word.emplace(key, Spelling{m_entries.size(), words});
  }
}

std::vector<Glossary::Word> Glossary::words_of(std::string_view text) const {
  std::vector<Word> words;
  for (const std::string_view word : split_words(text)) {
    const std::string folded = fold_case(word);
    words.push_back({folded, m_stemmer.stem(folded), starts_with_capital(word)});
  }
  return words;
}

bool Glossary::matches(const Word& term, const Word& word) const {
  if (term.capital && !word.capital) {
    return false;
  }
  if (term.capital && !m_names_inflect) {
    return word.folded == term.folded || word.folded == term.folded + "s";
  }
  return word.stem == term.stem || word.stem == term.folded;
}

}  // namespace tomeglot
