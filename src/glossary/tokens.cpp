#include "glossary/tokens.hpp"

#include "book/words.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// Follows the punctuation of a paragraph. Quotation marks differ too much between languages to go by their shapes, so
/// one that touches the next word opens, and any other closes.
class Punctuation {
 public:
  /// Fills in a token from the text since the one before it.
  void read(std::string_view gap, const Token* before, Token& token) {
    if (before != nullptr && (gap == " " || gap == "-" || gap == "'" || gap == "’")) {
      token.gap = gap == " " ? Gap::space : (gap == "-" ? Gap::hyphen : Gap::apostrophe);
    } else {
      std::u32string marks = to_utf32(gap);
      std::erase_if(marks, [](char32_t mark) { return is_any_of(mark, U"_*\u2060\u00AD"); });
      if (before != nullptr && marks.starts_with(U'.') && is_abbreviation_or_initial(before->text)) {
        marks.erase(0, 1);
      }
      const bool opened = follow_speech(marks, before == nullptr, token.capital);
      std::erase_if(marks, is_space);
      token.opens |= before == nullptr || opened || marks.find_first_of(U":¿¡([") != std::u32string::npos;
      token.gap =
          before == nullptr ? Gap::other : (marks.empty() ? Gap::space : (marks == U"," ? Gap::comma : Gap::other));
    }
    token.spoken = (m_depth > 0 && !m_in_tag) || m_after_dash;
  }

 private:
  /// Returns whether a speech starts.
  bool follow_speech(std::u32string_view marks, bool at_start, bool capital_follows) {
    bool opened = false;
    for (size_t index = 0; index < marks.size(); ++index) {
      const char32_t mark = marks[index];
      const bool spaced_before =
          index > 0 ? is_space(marks[index - 1]) || is_any_of(marks[index - 1], U"—–-(") : at_start;
      const bool spaced_after = index + 1 < marks.size() && is_space(marks[index + 1]);
      if (is_any_of(mark, U"\"“”„«»‹›‘’‚'")) {
        const bool opens = at_start || is_any_of(mark, U"„‚") || (mark == U'«' && spaced_before) ||
                           (!spaced_after && (spaced_before || is_any_of(mark, U"“‘«")));
        const bool is_apostrophe = is_any_of(mark, U"’'") && (opens ? mark == U'’' : index == 0);
        if (!is_apostrophe) {
          m_depth = opens ? m_depth + 1 : std::max(m_depth - 1, 0);
          opened = opened || opens;
          m_in_guillemets = opens && mark == U'«';
          m_in_tag = false;
        }
      } else if (is_any_of(mark, U"—–―-")) {
        follow_dash(marks.substr(0, index), at_start, capital_follows);
      }
    }
    return opened;
  }

  void follow_dash(std::u32string_view marks_before, bool at_start, bool capital_follows) {
    if (at_start || (m_has_dashes && !marks_before.empty())) {
      m_after_dash = at_start || !m_after_dash;
      m_has_dashes = true;
    } else if (m_in_guillemets && marks_before.find_first_of(U",.!?…") == 0) {
      m_in_tag = !m_in_tag && !capital_follows;
    }
  }

  int m_depth = 0;
  bool m_has_dashes = false;
  bool m_after_dash = false;
  bool m_in_guillemets = false;
  bool m_in_tag = false;  ///< as in «Нет, — сказал он. — Иду»
};

}  // namespace

std::vector<Token> tokenize(std::string_view paragraph) {
  const std::vector<std::string_view> words = split_spaced_words(paragraph);
  std::vector<Token> tokens;
  tokens.reserve(words.size());
  Punctuation punctuation;
  const std::vector<size_t> sentences = sentence_starts(paragraph);
  auto sentence = sentences.begin();
  const char* end = paragraph.data();
  for (const std::string_view word : words) {
    Token token{.text = word, .folded = fold_case(word), .capital = starts_with_capital(word)};
    for (; sentence != sentences.end() && *sentence <= offset_in(paragraph, word); ++sentence) {
      token.opens = true;
    }
    punctuation.read({end, word.data()}, tokens.empty() ? nullptr : &tokens.back(), token);
    tokens.push_back(std::move(token));
    end = word.data() + word.size();
  }
  return tokens;
}

std::string_view text_between(const Token& first, const Token& last) {
  return {first.text.data(), last.text.data() + last.text.size()};
}

Gender gender_in(const WordLists& lists, const std::string& list, std::string_view word) {
  if (lists.has(list + ".male", word)) {
    return Gender::male;
  }
  return lists.has(list + ".female", word) ? Gender::female : Gender::unknown;
}

Gender gender_of_verb(const WordLists& lists, const Token& word) {
  if (word.capital || lists.has("not_verbs", word.folded)) {
    return Gender::unknown;
  }
  if (lists.ends_in("past.female", word.folded)) {
    return Gender::female;
  }
  return lists.ends_in("past.male", word.folded) ? Gender::male : Gender::unknown;
}

const Token* verb_after(const WordLists& lists, const std::vector<Token>& tokens, size_t subject) {
  constexpr size_t k_reach = 4;
  for (size_t at = subject + 1; at < tokens.size() && at <= subject + k_reach && tokens[at].gap == Gap::space; ++at) {
    if (gender_of_verb(lists, tokens[at]) != Gender::unknown) {
      return &tokens[at];
    }
    if (!lists.has("adverbs", tokens[at].folded) && !lists.ends_in("adverb_endings", tokens[at].folded)) {
      break;
    }
  }
  return nullptr;
}

bool are_opposite(Gender first, Gender second) {
  return (first == Gender::male && second == Gender::female) || (first == Gender::female && second == Gender::male);
}

}  // namespace tomeglot
