#include "checks/speeches.hpp"

#include <algorithm>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool is_tag(std::span<const Token> narration, const WordLists& lists) {
  return !narration.empty() && lists.has("speech_verbs", narration[0].folded);
}

bool quotes_another(std::span<const Token> part) {
  return contains_any(text_between(part.front(), part.back()), {":", "\"", "«", "“", "„", "‘"});
}

}  // namespace

std::vector<Utterance> utterances_in(std::string_view paragraph, std::span<const Token> tokens,
                                     const WordLists& lists) {
  constexpr size_t k_longest_tag = 4;
  const auto take_run = [&](bool is_spoken) {
    const std::span<const Token> run(tokens.begin(), std::ranges::find(tokens, !is_spoken, &Token::spoken));
    tokens = tokens.subspan(run.size());
    return run;
  };
  const bool is_dashed = is_any_of(character_at(paragraph, 0), U"—–―-");
  std::vector<Utterance> utterances;
  take_run(false);
  for (bool goes_on = false; !tokens.empty();) {
    Utterance& utterance = goes_on ? utterances.back() : utterances.emplace_back();
    if (const std::span<const Token> part = take_run(true); !quotes_another(part)) {
      utterance.parts.push_back(part);
    }
    const std::span<const Token> narration = take_run(false);
    const bool has_tag = is_tag(narration, lists);
    if (has_tag && utterance.speaker == Gender::unknown) {
      utterance.speaker = gender_of_verb(lists, narration[0]);
    }
    goes_on = is_dashed || (has_tag && narration.size() <= k_longest_tag);
  }
  return utterances;
}

bool is_said_to_several(std::span<const Token> part, size_t index, const WordLists& lists) {
  const auto is_plural = [&](size_t at) { return at < part.size() && lists.has("you.several", part[at].folded); };
  return (index + 1 < part.size() && part[index + 1].joins() && is_plural(index + 1)) ||
         (index > 0 && part[index].joins() && is_plural(index - 1));
}

}  // namespace tomeglot
