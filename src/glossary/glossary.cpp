#include "glossary/glossary.hpp"

#include <algorithm>
#include <set>

#include "glossary/people.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Endings change a word, but hardly ever these.
std::string first_letters(std::string_view folded) {
  size_t end = 0;
  for (int letters = 0; letters < 2 && end < folded.size(); ++letters) {
    next_character(folded, end);
  }
  return std::string(folded.substr(0, end));
}

bool cuts_a_word(std::string_view text, size_t at) {
  if (at == 0 || at == text.size()) {
    return false;
  }
  const char32_t before = character_before(text, at);
  const char32_t after = character_at(text, at);
  const auto is_spelled = [](char32_t c) { return (is_letter(c) && !is_unspaced(c)) || (c >= U'0' && c <= U'9'); };
  return is_katakana(before) || is_katakana(after) ? is_katakana(before) && is_katakana(after)
                                                   : is_spelled(before) && is_spelled(after);
}

/// "Will you come?", unlike "Will asked" and "Will's".
bool may_be_a_word(const std::vector<Token>& tokens, size_t index, const WordLists& lists) {
  const Token& token = tokens[index];
  if (!token.opens || lists.has("common", token.folded)) {
    return token.opens;
  }
  const Token& next = tokens[std::min(index + 1, tokens.size() - 1)];
  return lists.has("also_words", token.folded) && next.gap != Gap::apostrophe &&
         !lists.has("speech_verbs", next.folded);
}

}  // namespace

bool is_whole(std::string_view text, size_t at, size_t size) {
  return !cuts_a_word(text, at) && !cuts_a_word(text, at + size);
}

size_t find_whole(std::string_view text, std::string_view string, size_t from) {
  size_t at = string.empty() ? std::string_view::npos : text.find(string, from);
  while (at != std::string_view::npos && !is_whole(text, at, string.size())) {
    at = text.find(string, at + 1);
  }
  return at;
}

Glossary::Glossary(std::vector<GlossaryEntry> entries, const Language& source_language)
    : m_stemmer(source_language),
      m_inflector(source_language),
      m_lists(&WordLists::of(source_language)),
      m_spaced(source_language.spaces_between_sentences) {
  std::set<std::string> seen;
  for (GlossaryEntry& entry : entries) {
    if (!entry.source.empty() && seen.insert(entry.source).second) {
      add_spelling(m_entries.size(), {entry.source, entry.target});
      m_entries.push_back(std::move(entry));
    }
  }
  share_genders(m_entries);
  m_main_rows = main_rows(m_entries);
  for (size_t entry = 0; entry < m_entries.size(); ++entry) {
    for (const Alias& alias : m_entries[entry].aliases) {
      add_spelling(entry, alias);
    }
  }
}

std::vector<Mention> Glossary::mentions_in(std::string_view text) const {
  if (m_entries.empty()) {
    return {};
  }
  std::vector<Match> matches;
  match_words(text, matches);
  match_strings(text, matches);
  std::ranges::sort(matches, [](const Match& a, const Match& b) {
    return std::tie(a.at, b.size, b.exact, a.spelling) < std::tie(b.at, a.size, a.exact, b.spelling);
  });
  std::vector<Mention> mentions;
  for (const Match& match : matches) {
    if (mentions.empty() || match.at >= mentions.back().at + mentions.back().size) {
      const Spelling& spelling = m_spellings[match.spelling];
      mentions.push_back({&m_entries[spelling.entry], spelling.text, match.at, match.size, match.certain});
    }
  }
  return mentions;
}

std::vector<const GlossaryEntry*> Glossary::find_in(std::string_view text) const {
  std::vector<const GlossaryEntry*> found;
  std::set<const GlossaryEntry*> seen;
  for (const Mention& mention : mentions_in(text)) {
    if (seen.insert(mention.entry).second) {
      found.push_back(mention.entry);
    }
  }
  return found;
}

void Glossary::add_spelling(size_t entry, const Alias& text) {
  const size_t index = m_spellings.size();
  Spelling& spelling = m_spellings.emplace_back(Spelling{entry, text});
  const std::vector<Token> tokens = tokenize(text.source);
  if (tokens.empty() || !m_spaced || std::ranges::any_of(text.source, is_ascii_digit) ||
      std::ranges::any_of(to_utf32(text.source), is_unspaced)) {
    m_by_string[text.source].push_back(index);
    m_string_sizes[character_at(text.source, 0)].insert(text.source.size());
    return;
  }
  for (const Token& token : tokens) {
    spelling.words.push_back(
        {token.folded, token.capital ? "" : m_stemmer.stem(token.folded), token.capital, token.joins()});
  }
  const auto count_rivals = [&](const Word& word) {
    const auto found = m_by_form.find(m_inflector.keys_of_headword(word.folded)[0]);
    return found == m_by_form.end() ? 0 : found->second.size();
  };
  const auto anchor = std::ranges::min_element(spelling.words, {}, count_rivals);
  spelling.anchor = static_cast<size_t>(anchor - spelling.words.begin());
  for (const std::string& key : m_inflector.keys_of_headword(anchor->folded)) {
    m_by_form[key].push_back(index);
  }
  if (!anchor->capital) {
    m_by_stem[anchor->stem].push_back(index);
    m_stem_starts.insert(first_letters(anchor->folded));
  }
}

std::vector<size_t> Glossary::spellings_anchored_at(const Token& token) const {
  std::vector<size_t> spellings;
  const auto add = [&](const Index& index, std::string_view key) {
    if (const auto found = index.find(key); found != index.end()) {
      spellings.insert(spellings.end(), found->second.begin(), found->second.end());
    }
  };
  for (const std::string_view key : m_inflector.keys_of_word(token.folded)) {
    add(m_by_form, key);
  }
  if (m_stem_starts.contains(first_letters(token.folded))) {
    add(m_by_stem, m_stemmer.stem(token.folded));
  }
  return spellings;
}

void Glossary::match_words(std::string_view text, std::vector<Match>& matches) const {
  const std::vector<Token> tokens = tokenize(text);
  for (size_t anchor = 0; anchor < tokens.size(); ++anchor) {
    for (const size_t index : spellings_anchored_at(tokens[anchor])) {
      const Spelling& spelling = m_spellings[index];
      if (spelling.anchor > anchor || !stands_at(spelling, tokens, anchor - spelling.anchor)) {
        continue;
      }
      const size_t first = anchor - spelling.anchor;
      const std::span found = std::span(tokens).subspan(first, spelling.words.size());
      // Every word counts, as "Mrs." would pass for a plural of "Mr.".
      const bool is_exact = std::ranges::equal(found, spelling.words, {}, &Token::folded, &Word::folded);
      matches.push_back({.at = static_cast<size_t>(tokens[first].text.data() - text.data()),
                         .size = text_between(found.front(), found.back()).size(),
                         .spelling = index,
                         .exact = is_exact,
                         .certain = spelling.words.size() > 1 || !may_be_a_word(tokens, first, *m_lists)});
    }
  }
}

void Glossary::match_strings(std::string_view text, std::vector<Match>& matches) const {
  for (size_t at = 0, next = 0; !m_by_string.empty() && at < text.size(); at = next) {
    const auto sizes = m_string_sizes.find(next_character(text, next));
    if (sizes == m_string_sizes.end()) {
      continue;
    }
    for (const size_t size : sizes->second) {
      const auto found = m_by_string.find(text.substr(at, size));
      if (found != m_by_string.end() && size > 0 && found->first.size() == size && is_whole(text, at, size)) {
        matches.push_back({at, size, found->second.front()});
      }
    }
  }
}

bool Glossary::stands_at(const Spelling& spelling, const std::vector<Token>& tokens, size_t first) const {
  const size_t end = first + spelling.words.size();
  if (end > tokens.size()) {
    return false;
  }
  for (size_t at = first; at < end; ++at) {
    const Word& word = spelling.words[at - first];
    const Token& token = tokens[at];
    if ((word.capital && !token.capital) || (word.joins && !token.joins())) {
      return false;
    }
    const bool has_its_stem = !word.capital && m_stemmer.stem(token.folded) == word.stem;
    if (!has_its_stem && !m_inflector.is_form_of(token.folded, word.folded)) {
      return false;
    }
  }
  const bool is_contraction =  // "Don't"
      end < tokens.size() && tokens[end].gap == Gap::apostrophe && m_lists->has("contractions", tokens[end].folded);
  const bool is_a_relative =  // "Mrs. Voss", where only her husband is listed
      first > 0 && tokens[first].gap == Gap::space &&
      are_opposite(gender_in(*m_lists, "honorifics", tokens[first - 1].folded), m_entries[spelling.entry].gender);
  return !is_contraction && !is_a_relative;
}

}  // namespace tomeglot
