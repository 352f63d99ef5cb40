#include "alignment/sentence_list.hpp"

#include <unordered_map>
#include <utility>

#include "text/sentences.hpp"
#include "text/stemmer.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

enum class TermKind { none, spelled, number, katakana, single };

TermKind term_kind_of(char32_t character) {
  constexpr char32_t k_first_unspaced = U'\u0E00';
  if (!is_word_part(character)) {
    return digit_value(character) ? TermKind::number : TermKind::none;
  }
  if (character < k_first_unspaced) {
    return TermKind::spelled;
  }
  if (is_katakana(character)) {
    return TermKind::katakana;
  }
  return is_unspaced(character) ? TermKind::single : TermKind::spelled;
}

SentenceSigns signs_of(std::string_view sentence) {
  SentenceSigns signs;
  signs.speech = is_any_of(character_at(sentence, 0), U"\"'“”„‘«»‹—–―-「『") ? 1 : 0;
  if (contains_any(sentence, {"?", "？", "؟"})) {
    signs.mark = 2;
  } else if (contains_any(sentence, {"!", "！"})) {
    signs.mark = 1;
  }
  return signs;
}

/// Numbers the stems of a book. Each spelling is stemmed only once.
class StemNumbers {
 public:
  StemNumbers(std::vector<SentenceList::Word>& words, const Language& language) : m_words(words), m_stemmer(language) {}

  /// Counts them as those of one more sentence.
  std::vector<uint32_t> take(std::string_view sentence) {
    auto numbers = transformed(split_terms(sentence), [&](std::string_view term) { return number_of(term); });
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    for (const uint32_t number : numbers) {
      ++m_words[number].sentences;
    }
    return numbers;
  }

 private:
  uint32_t number_of(std::string_view term) {
    const auto [known, is_new_spelling] = m_by_spelling.try_emplace(term);
    if (is_new_spelling) {
      const auto [stem, is_new] = m_by_stem.try_emplace(m_stemmer.stem(fold_case(term)), m_words.size());
      if (is_new) {
        m_words.push_back({stem->first, term});
      }
      std::string_view& name = m_words[stem->second].name;
      if (!starts_with_capital(term) && !is_katakana(character_at(term, 0))) {
        name = {};
      } else if (term.size() < name.size()) {
        name = term;  // the shortest has no ending
      }
      known->second = stem->second;
    }
    return known->second;
  }

  std::vector<SentenceList::Word>& m_words;
  Stemmer m_stemmer;
  std::unordered_map<std::string_view, uint32_t> m_by_spelling;
  std::unordered_map<std::string, uint32_t> m_by_stem;
};

}  // namespace

std::vector<std::string_view> split_terms(std::string_view text) {
  std::vector<std::string_view> terms;
  TermKind open = TermKind::none;
  size_t start = 0;
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    const TermKind kind = term_kind_of(next_character(text, next));
    if (kind != open || kind == TermKind::single) {
      if (open != TermKind::none) {
        terms.push_back(text.substr(start, at - start));
      }
      start = at;
      open = kind;
    }
  }
  if (open != TermKind::none) {
    terms.push_back(text.substr(start));
  }
  return terms;
}

SentenceList::SentenceList(std::span<const PlainParagraph> paragraphs, const Language& language)
    : language_code(language.code) {
  const double scale = LanguagePair{language, *Language::parse("en")}.usual_length_ratio().value_or(1);
  StemNumbers stems(words, language);
  for (size_t index = 0; index < paragraphs.size(); ++index) {
    const PlainParagraph& paragraph = paragraphs[index];
    if (paragraph.skipped || is_blank(paragraph.text)) {
      continue;
    }
    uint8_t border = sentences.empty() || paragraphs[sentences.back().paragraph].chapter != paragraph.chapter ? 2 : 1;
    for (const std::string_view text : sentences_in(paragraph.text)) {
      SentenceSigns signs = signs_of(text);
      signs.border = std::exchange(border, 0);
      sentences.push_back(
          {index, text, scale * static_cast<double>(count_characters(trim(text)) + 1), signs, stems.take(text)});
    }
  }
}

bool SentenceList::follows_open_end(size_t sentence) const {
  return sentence > 0 && sentence < size() && ends_in_mid_sentence(sentences[sentence - 1].text);
}

double SentenceList::length_of(size_t begin, size_t end) const {
  return sum_of(std::span(sentences).subspan(begin, end - begin), &Sentence::length);
}

}  // namespace tomeglot
