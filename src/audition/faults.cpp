#include "audition/faults.hpp"

#include <algorithm>

#include "audition/word_faults.hpp"
#include "book/quotes.hpp"
#include "book/words.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// Each with the space after it.
std::vector<std::string_view> sentences_at(const FaultSite& site) {
  std::vector<std::string_view> sentences;
  size_t start = 0;
  for (const size_t next : sentence_starts(site.text)) {
    sentences.push_back(site.text.substr(start, next - start));
    start = next;
  }
  sentences.push_back(site.text.substr(start));
  return sentences;
}

/// It says something, and takes no quote mark with it.
bool can_be_moved(std::string_view sentence) {
  constexpr size_t k_fewest_columns = 25;
  return count_columns(sentence) >= k_fewest_columns && !has_speech_marks(sentence);
}

bool ends_with_a_stop(std::string_view text) {
  const char32_t last = character_before(text, text.size());
  return !is_word_part(last) && !is_any_of(last, U",:;，、");
}

SpoiledTexts drop_sentence(const FaultSite& site, const SpareWords& /*spares*/) {
  SpoiledTexts texts;
  for (const std::string_view sentence : sentences_at(site)) {
    if (sentence.size() < site.text.size() && can_be_moved(sentence)) {
      texts.emplace_back(trim(site.with(sentence, "")));
    }
  }
  return texts;
}

SpoiledTexts add_sentence(const FaultSite& site, const SpareWords& spares) {
  const std::string_view space = site.languages.target.spaces_between_sentences ? " " : "";
  SpoiledTexts texts;
  for (size_t tried = 0; tried < spares.sentences.size() && texts.empty(); ++tried) {
    const std::string& spare = spares.sentences[(site.lot + tried) % spares.sentences.size()];
    if (contains(site.text, spare)) {
      continue;
    }
    for (const std::string_view sentence : sentences_at(site)) {
      const std::string_view before = trim(sentence);
      texts.push_back(site.with(before, fmt::format("{}{}{}", before, space, spare)));
    }
  }
  return texts;
}

/// Two letters in the middle of a long word change places.
SpoiledTexts misspell_word(const FaultSite& site, const SpareWords& spares) {
  constexpr size_t k_fewest_letters = 6;
  SpoiledTexts texts;
  for (const Token& token : tokenize(site.text)) {
    const std::vector<size_t> starts = character_starts(token.text);
    if (token.capital || starts.size() <= k_fewest_letters) {
      continue;
    }
    const size_t middle = starts.size() / 2;
    const auto letter = [&](size_t at) { return token.text.substr(starts[at], starts[at + 1] - starts[at]); };
    const std::string typo = fmt::format("{}{}{}{}", token.text.substr(0, starts[middle - 1]), letter(middle),
                                         letter(middle - 1), token.text.substr(starts[middle + 1]));
    if (typo != token.text && !spares.words.contains(fold_case(typo))) {
      texts.push_back(site.with(token.text, typo));
    }
  }
  return texts;
}

/// Without spaces it takes four characters, as Chinese doubles one or two on purpose.
SpoiledTexts double_word(const FaultSite& site, const SpareWords& /*spares*/) {
  constexpr size_t k_run = 4;
  const std::vector<std::string_view> words = words_in(site.text);
  SpoiledTexts texts;
  for (size_t index = 1; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const size_t at = offset_in(site.text, word);
    if (!is_unspaced_word(word)) {
      if (has_letters(word) && !starts_with_capital(word) && is_space(character_before(site.text, at))) {
        texts.push_back(site.with(word, fmt::format("{0} {0}", word)));
      }
    } else if (index + k_run < words.size()) {
      const std::string_view run = site.text.substr(at, offset_in(site.text, words[index + k_run]) - at);
      if (std::ranges::all_of(to_utf32(run), is_letter)) {
        texts.push_back(site.with(run, fmt::format("{0}{0}", run)));
      }
    }
  }
  return texts;
}

std::map<std::string_view, int> tally_of_words(std::string_view text) {
  std::map<std::string_view, int> counts;
  for (const std::string_view word : words_in(text)) {
    ++counts[word];
  }
  return counts;
}

}  // namespace

bool can_plant(FaultKind kind, const Language& language) {
  const WordLists& lists = WordLists::of(language);
  const auto has_both = [&](const std::string& list) {
    return !lists.words(list + ".male").empty() && !lists.words(list + ".female").empty();
  };
  switch (kind) {
    case FaultKind::negation:
      return !lists.words("negations").empty();
    case FaultKind::gender:
      return has_both("pronouns");
    case FaultKind::agreement:
      return has_both("subjects") && has_both("past");
    default:
      return true;
  }
}

std::string FaultSite::with(std::string_view part, std::string_view other) const {
  return std::string(text).replace(offset_in(text, part), part.size(), other);
}

void gather_spares(const FaultSite& site, SpareWords& spares) {
  constexpr size_t k_most_columns = 160;
  for (const std::string_view sentence : sentences_at(site)) {
    if (can_be_moved(sentence) && count_columns(sentence) <= k_most_columns && ends_with_a_stop(trim(sentence))) {
      spares.sentences.emplace_back(trim(sentence));
    }
  }
  for (const std::string_view name : names_at(site)) {
    spares.names.emplace(name);
  }
  for (const Token& token : tokenize(site.text)) {
    spares.words.insert(token.folded);
  }
}

std::optional<std::string> plant_fault(FaultKind kind, const FaultSite& site, const SpareWords& spares) {
  constexpr std::array<SpoiledTexts (*)(const FaultSite&, const SpareWords&), k_fault_kinds.all.size()> k_planters{
      drop_sentence, add_sentence,  flip_negation, change_number,  change_name,
      change_gender, misspell_word, double_word,   break_agreement};
  if (!can_plant(kind, site.languages.target)) {
    return std::nullopt;
  }
  const SpoiledTexts texts = k_planters.at(static_cast<size_t>(kind))(site, spares);
  return texts.empty() ? std::nullopt : std::optional(texts[site.lot % texts.size()]);
}

bool is_fault_undone(std::string_view good, std::string_view faulty, std::string_view after) {
  std::map<std::string_view, int> wanted = tally_of_words(good);
  std::map<std::string_view, int> shown = tally_of_words(faulty);
  std::map<std::string_view, int> now = tally_of_words(after);
  for (const auto& [word, count] : shown) {
    wanted.try_emplace(word, 0);
  }
  int damage = 0;
  int left = 0;
  for (const auto& [word, count] : wanted) {
    const int planted = std::abs(count - shown[word]);
    damage += planted;
    left += std::min(planted, std::abs(count - now[word]));
  }
  return after == good || 2 * left < damage;
}

}  // namespace tomeglot
