#include <algorithm>
#include <map>

#include "glossary/scan/vocabulary.hpp"
#include "text/alphabet.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// A name in a passage, by the indexes of its tokens.
struct NameSpan {
  size_t first;
  size_t core;  ///< the first after its titles
  size_t last;
};

/// Finds the names of one passage.
class SpanReader {
 public:
  SpanReader(const std::vector<Token>& tokens, const Vocabulary& vocabulary, const WordLists& lists)
      : m_tokens(tokens), m_vocabulary(vocabulary), m_lists(lists) {}

  std::vector<NameSpan> read() const {
    std::vector<NameSpan> spans;
    for (size_t first = 0; first < m_tokens.size(); ++first) {
      size_t core = first;
      while (is_in("titles", core) && has_gap(core + 1, Gap::space) && starts_name(core + 1, true)) {
        ++core;
      }
      if (!starts_name(core, core > first) || (!m_tokens[core].capital && core == first)) {
        continue;
      }
      size_t last = core;
      for (size_t next = next_part(last); next != last; next = next_part(last)) {
        last = next;
      }
      if (!(has_gap(last + 1, Gap::apostrophe) && is_in("contractions", last + 1)) &&
          !(has_gap(last + 1, Gap::hyphen) && last == first)) {
        spans.push_back({first, core, last});
      }
      first = last;
    }
    return spans;
  }

 private:
  bool is_in(std::string_view list, size_t index) const {
    return index < m_tokens.size() && m_lists.has(list, m_tokens[index].folded);
  }

  bool has_gap(size_t index, Gap gap) const { return index < m_tokens.size() && m_tokens[index].gap == gap; }

  /// The J of "J. Smith", or the O of "O'Brien".
  bool is_initial(size_t index) const {
    const Token& token = m_tokens[index];
    if (!token.capital || count_characters(token.text) > 1 || index + 1 == m_tokens.size() ||
        !m_tokens[index + 1].capital) {
      return false;
    }
    return has_gap(index + 1, Gap::apostrophe)
               ? !is_in("articles", index) && !is_in("first_person", index)
               : has_gap(index + 1, Gap::space) && text_between(token, m_tokens[index + 1])[token.text.size()] == '.';
  }

  bool is_word_of_name(size_t index) const {
    return is_initial(index) || (count_characters(m_tokens[index].text) > 1 && m_vocabulary.is_name(m_tokens[index]));
  }

  bool starts_name(size_t index, bool after_title) const {
    if (is_word_of_name(index)) {
      return true;
    }
    const bool is_last = index + 1 == m_tokens.size() || !m_tokens[index + 1].joins();
    return after_title && !is_last && (is_in("particles", index) || is_in("titles", index)) &&
           is_word_of_name(index + 1);
  }

  /// Where the name ends if it takes one more word; `last` if it cannot.
  size_t next_part(size_t last) const {
    const size_t next = last + 1;
    if (has_gap(next, Gap::hyphen)) {
      return (m_tokens[next].capital && m_tokens[next].text.size() > 1) || is_in("places", next) ? next : last;
    }
    if (has_gap(next, Gap::apostrophe)) {
      return is_initial(last) || (is_in("particles", last) && m_tokens[next].capital) ? next : last;
    }
    if (!has_gap(next, Gap::space)) {
      return last;
    }
    if (is_word_of_name(next)) {
      const bool starts_another = is_in("titles", next) && has_gap(next + 1, Gap::space) && is_word_of_name(next + 1);
      return starts_another ? last : next;
    }
    // "Ludwig van Beethoven" and "Bank of England", but not "Mara of Greyhaven".
    size_t beyond = next;
    if (is_in("of", next) && (is_in("titles", last) || is_in("places", last) || is_in("groups", last))) {
      beyond += is_in("articles", next + 1) ? 2 : 1;
    }
    while (is_in("particles", beyond) && !m_tokens[beyond].capital && !is_in("common", beyond)) {
      ++beyond;
    }
    const bool goes_on =
        beyond > next && beyond < m_tokens.size() && m_tokens[beyond].joins() && is_word_of_name(beyond);
    return goes_on ? beyond : last;
  }

  const std::vector<Token>& m_tokens;
  const Vocabulary& m_vocabulary;
  const WordLists& m_lists;
};

std::string in_title_case(std::string_view shouted) {
  std::string text;
  bool in_word = false;
  for (const char32_t character : to_utf32(shouted)) {
    append_character(text, in_word ? to_lower(character) : character);
    in_word = is_letter(character);
  }
  return text;
}

class FormCollector {
 public:
  FormCollector(const std::vector<ScanPassage>& passages, const Language& language)
      : m_lists(WordLists::of(language)), m_vocabulary(passages, language) {}

  void read(const ScanPassage& passage, size_t number) {
    if (is_set_like_a_heading(passage, m_lists)) {
      return;
    }
    const std::vector<Token>& tokens = passage.tokens;
    const std::vector<NameSpan> spans = SpanReader(tokens, m_vocabulary, m_lists).read();
    size_t passed = 0;
    for (size_t index = 0; index < spans.size(); ++index) {
      const NameSpan& span = spans[index];
      for (; passed <= span.first; ++passed) {
        m_sentence += tokens[passed].opens ? 1 : 0;
      }
      const bool stands_alone =
          !tokens[span.first].joins() && (span.last + 1 == tokens.size() || !tokens[span.last + 1].joins());
      const bool is_in_a_list =
          index > 0 && spans[index - 1].last + 1 == span.first && tokens[span.first].gap == Gap::comma;
      NameForm& form = form_at(tokens, span);
      form.occurrences.push_back({.passage = number,
                                  .at = static_cast<size_t>(tokens[span.first].text.data() - passage.text.data()),
                                  .spoken = tokens[span.first].spoken,
                                  .addressed = tokens[span.first].spoken && stands_alone && !is_in_a_list,
                                  .sentence = is_in_a_list ? 0 : m_sentence});
      weigh_neighbours(form.evidence, tokens, span);
      weigh_gender(form.evidence, tokens, span, index + 1 < spans.size() ? spans[index + 1].first : tokens.size());
    }
  }

  std::vector<NameForm> finish() {
    std::vector<NameForm> forms;
    for (auto& [key, found] : m_found) {
      const auto& [text, weight] =
          *std::ranges::max_element(found.spellings, {}, [](const auto& each) { return each.second; });
      found.form.text = text;
      found.form.inflected = weight < k_nominative;
      if (!is_ordinary(found.form)) {
        found.form.evidence.plain_words = std::ranges::all_of(
            found.form.words, [&](const std::string& word) { return m_vocabulary.use_of(word).small > 0; });
        found.form.category = judge_category(found.form, m_lists);
        forms.push_back(std::move(found.form));
      }
    }
    return forms;
  }

 private:
  static constexpr size_t k_nominative = 1000;

  struct Found {
    NameForm form;
    std::map<std::string, size_t> spellings;  ///< with a weight that favours the nominative
  };

  std::string spelled_out(const std::string& title) const {
    const std::vector<WordLists::Row>& rows = m_lists.rows("same_titles");
    const auto row = std::ranges::find_if(rows, [&](const auto& each) { return std::ranges::count(each, title) > 0; });
    return row == rows.end() ? title : row->front();
  }

  NameForm& form_at(const std::vector<Token>& tokens, const NameSpan& span) {
    NameForm form;
    for (size_t index = span.first; index < span.core; ++index) {
      if (form.title.empty() || gender_in(m_lists, "titles", form.title) == Gender::unknown) {
        form.title = m_vocabulary.lemma_of(tokens[index].folded);
      }
    }
    for (size_t index = span.core; index <= span.last; ++index) {
      const Token& token = tokens[index];
      if (token.gap == Gap::hyphen && !form.words.empty()) {
        form.words.back() += "-" + m_vocabulary.lemma_of(token.folded);
      } else if (index == span.last || (count_characters(token.text) > 1 && !m_lists.has("particles", token.folded))) {
        form.words.push_back(m_vocabulary.lemma_of(token.folded));
      }
    }
    const std::string key = form.title + ":" + join(form.words, " ");
    form.title = spelled_out(form.title);
    Found& found = m_found.try_emplace(key, Found{std::move(form)}).first->second;
    const Token& head = tokens[span.core];
    const bool is_plain = m_vocabulary.lemma_of(head.folded) == head.folded;
    const bool needs_title = tokens[span.first].capital || span.core == span.last;  // unlike "her brother Tom Voss"
    std::string spelling(text_between(tokens[needs_title ? span.first : span.core], tokens[span.last]));
    spelling = is_shouted(tokens[span.last]) && m_vocabulary.use_of(tokens[span.last].folded).capital > 0
                   ? in_title_case(spelling)
                   : spelling;
    std::erase_if(spelling, [](char c) { return c == '_' || c == '*'; });
    found.spellings[tidy_term(spelling)] += is_plain ? k_nominative : 1;
    return found.form;
  }

  void weigh_neighbours(Evidence& evidence, const std::vector<Token>& tokens, const NameSpan& span) const {
    const bool owns = span.last + 1 < tokens.size() && tokens[span.last + 1].gap == Gap::apostrophe;
    const bool articled = follows_article(tokens, span.first, m_lists);
    evidence.acts += is_acting(tokens, span.first, span.last, m_lists) ? 1 : 0;
    evidence.owns += owns ? 1 : 0;
    evidence.articled += articled ? 1 : 0;
    const size_t start = span.first - (articled ? 1 : 0);
    if (tokens[start].joins() && !owns) {
      evidence.governed += m_lists.has("prepositions", tokens[start - 1].folded) ? 1 : 0;
      evidence.placed += m_lists.has("place_prepositions", tokens[start - 1].folded) ? 1 : 0;
    }
  }

  /// "her brother Tom", and "his wife, Mara, was". In "to his wife, Tom was" it is someone else.
  Gender gender_of_relative(const std::vector<Token>& tokens, const NameSpan& span) const {
    const Gap gap = tokens[span.first].gap;
    const bool is_set_off = gap == Gap::comma && (span.last + 1 == tokens.size() || !tokens[span.last + 1].joins()) &&
                            !tokens[span.first].spoken;
    const bool owns = span.last + 1 < tokens.size() && tokens[span.last + 1].gap == Gap::apostrophe;
    return (gap == Gap::space && !owns) || is_set_off ? gender_in(m_lists, "relatives", tokens[span.first - 1].folded)
                                                      : Gender::unknown;
  }

  /// The next pronoun tends to mean the name before it, if that is a subject and no other name comes between.
  void weigh_gender(Evidence& evidence, const std::vector<Token>& tokens, const NameSpan& span, size_t end) const {
    constexpr size_t k_reach = 30;
    const auto vote = [&](Gender gender, double weight) {
      (gender == Gender::male ? evidence.male : evidence.female) += weight;
    };
    const Token& first = tokens[span.first];
    const bool is_tag = is_acting(tokens, span.first, span.last, m_lists);
    const bool is_subject = is_tag || !first.joins() ||
                            (m_lists.has("common", tokens[span.first - 1].folded) &&
                             !m_lists.has("prepositions", tokens[span.first - 1].folded));
    const Token* verb = is_tag && first.joins() ? &tokens[span.first - 1] : verb_after(m_lists, tokens, span.last);
    if (const Gender gender = verb == nullptr ? Gender::unknown : gender_of_verb(m_lists, *verb);
        is_subject && gender != Gender::unknown) {
      vote(gender, 4);
      return;
    }
    if (const Gender gender = gender_of_relative(tokens, span); gender != Gender::unknown && !is_tag) {
      vote(gender, 2);
      return;
    }
    size_t sentences = 0;
    for (size_t index = span.last + 1; index < std::min(end, span.last + k_reach) && sentences < 2; ++index) {
      sentences += tokens[index].opens ? 1 : 0;
      const Gender gender = gender_in(m_lists, "pronouns", tokens[index].folded);
      if (gender != Gender::unknown && sentences < 2 && tokens[index].spoken == first.spoken) {
        const bool is_addressed = first.spoken && !first.joins() && !tokens[span.last + 1].joins();
        vote(gender, is_addressed ? 0 : (is_subject ? 1 : 0.25));
        return;
      }
    }
  }

  bool is_listed(std::string_view list, const std::string& word) const {
    return m_lists.has(list, word) || (word.ends_with('s') && m_lists.has(list, word.substr(0, word.size() - 1)));
  }

  /// A month, a nationality, a bare title, or a word that merely has a capital now and then.
  bool is_ordinary(const NameForm& form) const {
    if (!form.title.empty()) {
      return form.words.size() == 1 &&
             (is_listed("titles", form.words[0]) || m_lists.has("not_names", form.words[0])) &&
             gender_in(m_lists, "honorifics", form.title) == Gender::unknown;
    }
    const std::string& word = form.words.back();
    const bool is_a_speaker = form.evidence.acts >= 3 && form.evidence.acts * 10 >= form.count();
    if (is_listed("not_names", word) || is_listed("not_names", word.substr(word.find('-') + 1))) {
      return !is_a_speaker || form.evidence.articled * 2 > form.count() || m_lists.has("titles", word);
    }
    if (form.words.size() > 1) {
      return false;
    }
    const Vocabulary::Use& use = m_vocabulary.use_of(word);
    if (is_listed("titles", word)) {  // "the Queen" is somebody's only name if no name ever follows it
      return !is_a_speaker || form.evidence.articled * 2 < form.count() ||
             form.count() * 5 < (use.capital + use.opening) * 4;
    }
    if (m_lists.has("also_words", word) && form.evidence.acts + form.evidence.owns == 0 &&
        form.evidence.governed * 2 > form.count()) {  // "in August"
      return true;
    }
    if (is_a_speaker || gender_in(m_lists, "given", word) != Gender::unknown) {
      return false;
    }
    if (count_characters(word) == 1 || is_listed("places", word) || is_listed("groups", word) ||
        is_abbreviation(word)) {
      return true;
    }
    const bool is_noun = form.evidence.articled * 2 >= form.count();
    return is_noun ? use.small * 3 > use.capital
                   : use.small > use.capital && form.evidence.acts + form.evidence.owns < 3;
  }

  const WordLists& m_lists;
  Vocabulary m_vocabulary;
  std::map<std::string, Found> m_found;
  size_t m_sentence = 0;
};

}  // namespace

std::vector<NameForm> find_capitalised(const std::vector<ScanPassage>& passages, const Language& language) {
  FormCollector collector(passages, language);
  for (size_t number = 0; number < passages.size(); ++number) {
    collector.read(passages[number], number);
  }
  return collector.finish();
}

}  // namespace tomeglot
