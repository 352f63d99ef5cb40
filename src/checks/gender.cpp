#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "checks/finding_kinds.hpp"
#include "checks/speeches.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// Code can tell only where a subject and its verb stand side by side, or an honorific and its name. All else needs
// a parser, and is left to the reviewer.
namespace tomeglot {
namespace {

class GenderInspector {
 public:
  explicit GenderInspector(const Sample& sample)
      : m_sample(sample),
        m_from(WordLists::of(sample.languages.source)),
        m_to(WordLists::of(sample.languages.target)),
        m_source(tokenize(sample.source)),
        m_tokens(tokenize(sample.translation)),
        m_has_narration(may_narrate()) {
    for (const Token& word : m_source) {
      m_source_titles.insert(gender_in(m_from, "titles", word.folded));
    }
    if (sample.glossary != nullptr) {
      for (const GlossaryEntry* entry : sample.glossary->find_in(sample.source)) {
        add_person(*entry);
      }
    }
  }

  std::vector<std::string> review() {
    for (size_t index = 0; index < m_tokens.size(); ++index) {
      const Token& token = m_tokens[index];
      if (const Gender gender = gender_in(m_to, "subjects", token.folded); gender != Gender::unknown) {
        compare(token, verb_after(m_to, m_tokens, index), gender, "the subject");
      } else if (m_to.has("first_person", token.folded) && m_has_narration && !token.spoken) {
        compare(token, verb_of(index, index, true), m_sample.narrator, "the narrator");
      } else if (const GlossaryEntry* person = person_named(token)) {
        const size_t first = index;
        while (index + 1 < m_tokens.size() && m_tokens[index + 1].joins() && is_word_of(*person, m_tokens[index + 1])) {
          ++index;
        }
        inspect_name(*person, first, index);
      }
    }
    for (const Utterance& utterance : utterances_in(m_sample.translation, m_tokens, m_to)) {
      for (const std::span<const Token> part : utterance.parts) {
        inspect_speech(part, utterance.speaker);
      }
    }
    return std::move(m_complaints);
  }

 private:
  void add_person(const GlossaryEntry& entry) {
    const auto add = [&](std::string_view name) {
      for (const std::string_view word : split_words(is_character(entry) ? name : "")) {
        m_bearers[word].insert(&entry);
      }
    };
    add(entry.target);
    for (const Alias& alias : entry.aliases) {
      add(alias.target);
    }
  }

  bool is_word_of(const GlossaryEntry& person, const Token& token) const {
    const auto bearers = m_bearers.find(token.text);
    return bearers != m_bearers.end() && bearers->second.contains(&person);
  }

  /// What a speaker says of "I" agrees with the verb of the tag.
  void inspect_speech(std::span<const Token> words, Gender speaker) {
    const Token* subject = nullptr;
    for (const Token& word : words) {
      subject = word.gap == Gap::space ? subject : nullptr;
      const Gender of_adjective = gender_in(m_to, "predicates", word.folded);
      const Gender gender = of_adjective != Gender::unknown ? of_adjective : gender_of_verb(m_to, word);
      if (m_to.has("first_person", word.folded)) {
        subject = &word;
      } else if (subject != nullptr && are_opposite(gender, speaker)) {
        complain(text_between(*std::exchange(subject, nullptr), word), "the speaker", speaker);
      } else if (!m_to.has("adverbs", word.folded) && !m_to.ends_in("adverb_endings", word.folded) &&
                 !m_to.has("copulas", word.folded)) {
        subject = nullptr;
      }
    }
  }

  void inspect_name(const GlossaryEntry& person, size_t first, size_t last) {
    if (first > 0 && m_tokens[first].gap == Gap::space) {
      const Gender honorific = gender_in(m_to, "honorifics", m_tokens[first - 1].folded);
      if (are_opposite(honorific, person.gender)) {
        if (!source_has_title(honorific)) {
          complain(text_between(m_tokens[first - 1], m_tokens[last]), person.source, person.gender);
        }
        return;
      }
      first -= gender_in(m_to, "titles", m_tokens[first - 1].folded) == person.gender ? 1 : 0;
    }
    // A name that does not decline may as well be an object: "отец Элизабет сказал".
    const bool declines = m_to.ends_in(fmt::format("declined.{}", k_genders[person.gender]), m_tokens[last].folded);
    const bool leads = declines || !m_tokens[first].joins() || m_to.has("clause_openers", m_tokens[first - 1].folded);
    const Token* verb = verb_of(first, last, leads);
    compare(verb != nullptr && verb < &m_tokens[first] ? m_tokens[last] : m_tokens[first], verb, person.gender,
            person.source);
  }

  /// The one after it, or the one before it in a tag such as "— сказала Мара."
  const Token* verb_of(size_t first, size_t last, bool leads) const {
    const bool ends_clause = last + 1 == m_tokens.size() || !m_tokens[last + 1].joins() ||
                             m_to.has("clause_openers", m_tokens[last + 1].folded);
    if (first > 1 && m_tokens[first].gap == Gap::space && ends_clause && m_tokens[first - 1].gap == Gap::other &&
        m_to.has("speech_verbs", m_tokens[first - 1].folded)) {
      return &m_tokens[first - 1];
    }
    return leads ? verb_after(m_to, m_tokens, last) : nullptr;
  }

  /// The one person in the source whose name this is, in the nominative.
  const GlossaryEntry* person_named(const Token& token) const {
    const auto bearers = token.capital ? m_bearers.find(token.text) : m_bearers.end();
    const bool is_one = bearers != m_bearers.end() && bearers->second.size() == 1;
    return is_one && !m_to.has("titles", token.folded) ? *bearers->second.begin() : nullptr;
  }

  /// Anybody may say "I" in a speech, and a translation may set speech in any way. So the source has to agree.
  bool may_narrate() const {
    const auto is_narrator = [&](const Token& word) { return !word.spoken && m_from.has("first_person", word.folded); };
    const bool source_has_speech = std::ranges::any_of(m_source, &Token::spoken) || contains(m_sample.source, "「");
    return !source_has_speech ||
           (std::ranges::any_of(m_source, is_narrator) && std::ranges::any_of(m_tokens, &Token::spoken));
  }

  bool source_has_title(Gender gender) const {
    return m_from.words("titles").empty() || !m_sample.languages.source.spaces_between_sentences ||
           m_source_titles.contains(gender);
  }

  void compare(const Token& subject, const Token* verb, Gender gender, std::string_view who) {
    if (verb != nullptr && are_opposite(gender_of_verb(m_to, *verb), gender)) {
      complain(verb < &subject ? text_between(*verb, subject) : text_between(subject, *verb), who, gender);
    }
  }

  void complain(std::string_view words, std::string_view who, Gender gender) {
    m_complaints.push_back(fmt::format("\"{}\" has the wrong gender: {} is {}", words, who, k_genders[gender]));
  }

  const Sample& m_sample;
  const WordLists& m_from;
  const WordLists& m_to;
  std::vector<Token> m_source;
  std::vector<Token> m_tokens;
  bool m_has_narration;  ///< an "I" outside a speech is the narrator's
  std::set<Gender> m_source_titles;
  std::map<std::string_view, std::set<const GlossaryEntry*>> m_bearers;  ///< the people in the source, by their words
  std::vector<std::string> m_complaints;
};

}  // namespace

std::vector<std::string> check_gender(const Sample& sample) {
  return GenderInspector(sample).review();
}

}  // namespace tomeglot
