#include "mining/translated_words.hpp"

#include "alignment/sounds.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// "Анна вошла", or "сказала Анна".
Gender gender_as_subject(const WordLists& lists, const std::vector<Token>& tokens, size_t index) {
  if (index > 0 && tokens[index].gap == Gap::space && lists.has("speech_verbs", tokens[index - 1].folded)) {
    return gender_of_verb(lists, tokens[index - 1]);
  }
  const bool is_governed = index > 0 && lists.has("prepositions", tokens[index - 1].folded);
  const Token* verb = is_governed ? nullptr : verb_after(lists, tokens, index);
  return verb == nullptr ? Gender::unknown : gender_of_verb(lists, *verb);
}

/// Its last vowel, or nothing if it ends in a consonant.
std::string open_ending(std::string_view word) {
  const std::string sound = sound_of(word);
  const std::string last = sound.empty() ? "" : sound.substr(sound.size() - 1);
  return consonants_of(last).empty() ? last : "";
}

}  // namespace

bool end_alike(std::string_view first, std::string_view second) {
  // A last e may be silent, as in Jane and Sophie.
  const auto said = [](std::string_view word) { return word.substr(0, word.size() - (word.ends_with('e') ? 1 : 0)); };
  return open_ending(first) == open_ending(second) || open_ending(said(first)) == open_ending(said(second));
}

TranslatedWords::TranslatedWords(std::span<const AlignedPair> pairs, const Language& language)
    : m_lists(WordLists::of(language)), m_inflector(language), m_is_spaced(language.spaces_between_sentences) {
  for (uint32_t pair = 0; pair < pairs.size(); ++pair) {
    m_starts.push_back(m_uses.size());
    const std::string_view text = pairs[pair].translation.text;
    std::vector<Token> tokens = m_is_spaced ? tokenize(text) : std::vector<Token>{};
    for (size_t index = 0; index < tokens.size(); ++index) {
      const Token& token = tokens[index];
      add({token.text, 0, pair, token.gap, token.capital, token.opens,
           token.capital ? gender_as_subject(m_lists, tokens, index) : Gender::unknown},
          token.folded);
    }
    const char* end = nullptr;
    for (const std::string_view term : tokens.empty() ? split_terms(text) : std::vector<std::string_view>{}) {
      const std::string_view between = end == nullptr ? "." : std::string_view(end, term.data());
      const bool joins = between.empty() || is_one_of(between, "・ · • ＝");
      add({term, 0, pair, joins ? Gap::space : Gap::other, starts_with_capital(term)}, fold_case(term));
      end = term.data() + term.size();
    }
  }
  m_starts.push_back(m_uses.size());

  for (uint32_t number = 0; number < m_words.size(); ++number) {
    Word& word = m_words[number];
    const auto is_capitalised = [&](uint32_t place) { return m_uses[place].capital; };
    const auto is_named = [&](uint32_t place) { return m_uses[place].capital && !m_uses[place].opens; };
    word.is_name = !m_lists.has("common", word.folded) &&
                   (std::ranges::any_of(word.places, is_named) || std::ranges::all_of(word.places, is_capitalised));
    for (const std::string_view key : m_inflector.keys_of_word(word.folded)) {
      m_by_key[std::string(key)].push_back(number);
    }
  }
}

void TranslatedWords::add(Use use, std::string folded) {
  const auto [known, is_new] = m_numbers.try_emplace(std::move(folded), m_words.size());
  if (is_new) {
    m_words.push_back({known->first});
  }
  use.word = known->second;
  m_words[use.word].places.push_back(static_cast<uint32_t>(m_uses.size()));
  m_uses.push_back(use);
}

std::span<const TranslatedWords::Use> TranslatedWords::uses_in(uint32_t pair) const {
  return std::span(m_uses).subspan(m_starts[pair], m_starts[pair + 1] - m_starts[pair]);
}

const std::vector<uint32_t>& TranslatedWords::forms_in_text(const std::string& headword) const {
  const auto [known, is_new] = m_forms.try_emplace(headword);
  if (is_new) {
    std::vector<uint32_t>& forms = known->second;
    for (const std::string& key : m_inflector.keys_of_headword(headword)) {
      const std::vector<uint32_t> words = look_up(m_by_key, key).value_or(std::vector<uint32_t>{});
      std::ranges::copy_if(words, std::back_inserter(forms),
                           [&](uint32_t word) { return m_inflector.is_form_of(m_words[word].folded, headword); });
    }
    std::ranges::sort(forms);
    forms.erase(std::ranges::unique(forms).begin(), forms.end());
  }
  return known->second;
}

TranslatedWords::Family TranslatedWords::family_of(uint32_t word, const Counts& counts, std::string_view original,
                                                   Gender gender) const {
  const std::string& folded = m_words[word].folded;
  if (!m_is_spaced) {
    return {folded, {word}};
  }
  const auto count_of_word = [&](uint32_t each) { return static_cast<double>(look_up(counts, each).value_or(0)); };
  std::vector<std::string> headwords = m_inflector.headwords_of(folded);
  for (const auto& [other, count] : m_lists.rows("endings").empty() ? counts : Counts{}) {
    if (m_words[other].folded[0] == folded[0] && m_inflector.is_form_of(folded, m_words[other].folded)) {
      headwords.push_back(m_words[other].folded);
    }
  }
  const auto accounted_for = [&](const std::string& headword) {
    return sum_of(forms_in_text(headword), count_of_word);
  };
  const double most = std::max(std::ranges::max(transformed(headwords, accounted_for)), 1.0);

  const auto merit = [&](const std::string& headword) {
    const auto number = look_up(m_numbers, headword);
    const double seen = number ? count_of_word(*number) : 0;
    const bool is_original = headword == fold_case(original);
    const bool is_declined = (gender != Gender::female && m_lists.ends_in("declined.male", headword)) ||
                             (gender != Gender::male && m_lists.ends_in("declined.female", headword));
    if (seen == 0 && !is_original && (original.empty() || !is_declined)) {
      return 0.0;
    }
    // A form that stands alone again and again does not decline.
    const double for_being_seen = seen == 0 ? 0 : 0.5 + std::min(seen, 8.0) / 8;
    const double for_its_ending = is_original || (!original.empty() && end_alike(headword, original)) ? 1.2 : 0;
    return 6 * accounted_for(headword) / most + for_being_seen + for_its_ending + (is_declined ? 0.2 : 0);
  };
  const std::string& best = *std::ranges::max_element(headwords, {}, merit);
  return {best, forms_in_text(best)};
}

}  // namespace tomeglot
