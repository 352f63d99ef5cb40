#include "mining/address_forms.hpp"

#include "book/words.hpp"
#include "checks/speeches.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// One paragraph of a conversation. A name that is not known is empty.
struct DialogueTurn {
  std::string speaker;
  std::string listener;
  bool has_speech = false;
  bool has_stranger = false;  ///< its narration has somebody who may be the speaker
  int guesses = 0;            ///< how many steps it is from a paragraph that names both
};

/// Reads the tags and the vocatives of a paragraph of the source.
class TurnReader {
 public:
  TurnReader(std::string_view text, const Glossary& glossary, const WordLists& lists)
      : m_text(text), m_glossary(glossary), m_lists(lists), m_tokens(tokenize(text)) {}

  DialogueTurn read(const std::string& narrator) const {
    DialogueTurn turn{.has_speech = std::ranges::any_of(m_tokens, &Token::spoken)};
    if (!turn.has_speech) {
      return turn;
    }
    std::set<std::string> speakers;
    std::set<std::string> listeners;
    for (const Mention& mention : m_glossary.mentions_in(m_text)) {
      const size_t first = token_from(mention.at);
      const size_t end = token_from(mention.at + mention.size);
      if (!is_character(*mention.entry) || first == end) {
        continue;
      }
      const std::string& name = m_glossary.main_entry(*mention.entry).source;
      if (m_tokens[first].spoken ? is_vocative(first, end) : is_spoken_to(first, end)) {
        listeners.insert(name);
      } else if (!m_tokens[first].spoken && is_in_tag(first, end)) {
        speakers.insert(name);
      }
    }
    for (size_t index = 0; index < m_tokens.size(); ++index) {
      const Token& token = m_tokens[index];
      if (!token.spoken && m_lists.has("first_person", token.folded) && is_in_tag(index, index + 1)) {
        speakers.insert(narrator);
      }
      turn.has_stranger |= !token.spoken && (token.capital ? !m_lists.has("common", token.folded)
                                                           : m_lists.has("articles", token.folded));
    }
    turn.has_stranger |= !speakers.empty();
    turn.speaker = speakers.size() == 1 ? *speakers.begin() : "";
    turn.listener = listeners.size() == 1 ? *listeners.begin() : "";
    return turn;
  }

 private:
  size_t token_from(size_t at) const {
    const auto offset = [&](const Token& token) { return offset_in(m_text, token.text); };
    return static_cast<size_t>(std::ranges::lower_bound(m_tokens, at, {}, offset) - m_tokens.begin());
  }

  /// Whether the word at `index` is on the list, and goes on from the one before it.
  bool goes_on_with(size_t index, std::string_view list) const {
    return index < m_tokens.size() && m_tokens[index].gap == Gap::space && m_lists.has(list, m_tokens[index].folded);
  }

  bool comes_after(size_t index, std::string_view list) const {
    return index > 0 && m_tokens[index].gap == Gap::space && m_lists.has(list, m_tokens[index - 1].folded);
  }

  bool is_possessive(size_t end) const { return end < m_tokens.size() && m_tokens[end].gap == Gap::apostrophe; }

  /// "Mara said", or "said Mara" right after the speech. In "he asked Mara" she does not speak.
  bool is_in_tag(size_t first, size_t end) const {
    const bool is_inverted = comes_after(first, "speech_verbs") && first > 1 && m_tokens[first - 2].spoken;
    const bool is_beside_speech = first == 0 || m_tokens[first - 1].spoken || m_tokens[first].opens;
    return (is_inverted && !is_possessive(end)) || (is_beside_speech && goes_on_with(end, "speech_verbs"));
  }

  /// "she said to Mara", or "he asked Mara".
  bool is_spoken_to(size_t first, size_t end) const {
    const bool has_preposition = comes_after(first, "prepositions") && comes_after(first - 1, "speech_verbs");
    const bool is_object = comes_after(first, "speech_verbs") && first > 1 && !m_tokens[first - 2].spoken;
    return (has_preposition || is_object) && !is_possessive(end);
  }

  /// "Come, Mara!" and "Mara, come!", but not "my sister, Mara, came".
  bool is_vocative(size_t first, size_t end) const {
    const bool ends_clause = end == m_tokens.size() || m_tokens[end].gap == Gap::other;
    const bool is_before_comma = !ends_clause && m_tokens[end].gap == Gap::comma;
    const bool is_early = first > 0 && m_tokens[first - 1].opens;  // "Well, Mara, come in."
    const bool is_after_comma = m_tokens[first].gap == Gap::comma;
    return (is_after_comma && (ends_clause || (is_before_comma && is_early))) ||
           (m_tokens[first].opens && is_before_comma);
  }

  std::string_view m_text;
  const Glossary& m_glossary;
  const WordLists& m_lists;
  std::vector<Token> m_tokens;
};

/// Two people who talk take turns.
void complete_turn(DialogueTurn& turn, const DialogueTurn& before) {
  constexpr int k_most_guesses = 3;
  if (!turn.has_speech || before.guesses >= k_most_guesses || (!turn.speaker.empty() && !turn.listener.empty())) {
    return;
  }
  turn.guesses = before.guesses + 1;
  if (turn.speaker.empty() && !turn.has_stranger && (turn.listener.empty() || turn.listener == before.speaker)) {
    turn.speaker = before.listener;
  }
  if (turn.listener.empty() && !turn.speaker.empty() && (before.listener.empty() || before.listener == turn.speaker)) {
    turn.listener = before.speaker;
  }
}

/// Nothing if the text has neither form or both, or speaks to several people.
std::optional<bool> is_formal_speech(std::string_view translation, const WordLists& lists) {
  const std::vector<Token> tokens = tokenize(translation);
  bool formal = false;
  bool informal = false;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    informal |= lists.has("you.informal", token.folded) || lists.has("address.informal", token.folded);
    const bool has_its_capital = !lists.has_trait("capital_nouns") || (token.capital && !token.opens);
    if (lists.has("you.formal", token.folded) || (has_its_capital && lists.has("address.formal", token.folded))) {
      if (is_said_to_several(tokens, index, lists)) {
        return std::nullopt;
      }
      formal = true;
    }
  }
  return formal == informal ? std::nullopt : std::optional(formal);
}

struct AddressVote {
  bool is_formal;
  int weight;
  size_t paragraph;
};

/// The latest speeches count, as people move from вы to ты in the course of a book.
std::optional<AddressVote> verdict_of_votes(const std::vector<AddressVote>& votes) {
  constexpr size_t k_latest = 6;
  constexpr int k_least_weight = 2;
  constexpr int k_least_lead = 3;
  const std::span latest = std::span(votes).last(std::min(votes.size(), k_latest));
  const auto weight_of = [&](bool is_formal) {
    return sum_of(latest, [&](const AddressVote& vote) { return vote.is_formal == is_formal ? vote.weight : 0; });
  };
  const bool has_turned =
      latest.size() >= 3 && std::ranges::count(latest.last(3), latest.back().is_formal, &AddressVote::is_formal) == 3;
  for (const bool is_formal : {latest.back().is_formal, !latest.back().is_formal}) {
    if (has_turned || weight_of(is_formal) >= std::max(k_least_weight, k_least_lead * weight_of(!is_formal))) {
      return AddressVote{is_formal, weight_of(is_formal), latest.back().paragraph};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<AddressForm> find_address_forms(std::span<const AlignedPair> paragraphs, const Glossary& glossary,
                                            const LanguagePair& languages,
                                            const std::function<std::string(size_t)>& narrator_at) {
  const WordLists& source_lists = WordLists::of(languages.source);
  const WordLists& target_lists = WordLists::of(languages.target);
  if (target_lists.words("you.formal").empty() && target_lists.words("address.formal").empty()) {
    return {};
  }
  std::map<std::pair<std::string, std::string>, std::vector<AddressVote>> votes;
  DialogueTurn before;
  for (const auto& [source, translation, follows] : paragraphs) {
    DialogueTurn turn;
    if (source.first_paragraph == source.last_paragraph) {
      turn = TurnReader(source.text, glossary, source_lists).read(narrator_at(source.first_paragraph));
      complete_turn(turn, follows && source.opens ? before : DialogueTurn{});
    }
    if (!turn.speaker.empty() && !turn.listener.empty() && turn.speaker != turn.listener) {
      if (const auto is_formal = is_formal_speech(translation.text, target_lists)) {
        votes[{turn.speaker, turn.listener}].push_back({*is_formal, turn.guesses == 0 ? 2 : 1, source.first_paragraph});
      }
    }
    before = std::move(turn);
  }
  std::vector<AddressForm> forms;
  for (const auto& [people, their_votes] : votes) {
    if (const auto verdict = verdict_of_votes(their_votes)) {
      forms.push_back({people.first, people.second, verdict->is_formal, verdict->paragraph});
    }
  }
  return forms;
}

}  // namespace tomeglot
