#include "mining/rendering_finder.hpp"

#include <cmath>

#include "alignment/sounds.hpp"
#include "glossary/scan.hpp"
#include "mining/name_phrase.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr double k_sounds_alike = 0.65;

double quotient(size_t part, size_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<size_t>(whole, 1));
}

bool is_hiragana(char32_t character) {
  return character >= U'ぁ' && character <= U'ゖ';
}

class RenderingSearch {
 public:
  RenderingSearch(const SoughtName& name, const TranslatedWords& words, const LanguagePair& languages)
      : m_name(name),
        m_words(words),
        m_lists(WordLists::of(languages.target)),
        m_is_spaced(languages.target.spaces_between_sentences && languages.target.code != "ko"),
        m_parts(split_words(name.spelling)),
        m_is_proper(starts_with_capital(name.spelling) || is_unspaced(character_at(name.spelling, 0))),
        m_needs_capital(m_is_proper && m_is_spaced && can_scan(languages.target)),
        m_has_title(WordLists::of(languages.source).has("titles", fold_case(m_parts.at(0)))),
        m_most_words(is_unspaced(character_at(name.spelling, 0)) ? 3 : m_parts.size()),
        m_sounds(transformed(m_parts, sound_of)) {
    for (const uint32_t pair : name.pairs) {
      for (const TranslatedWords::Use& use : words.uses_in(pair)) {
        if (!m_needs_capital || (use.capital && words.word(use.word).is_name)) {
          ++m_counts[use.word];
        }
      }
    }
  }

  std::optional<FoundRendering> run() const {
    constexpr double k_least_lead = 0.05;
    std::vector<Choice> choices;
    for (const uint32_t word : likely_heads()) {
      if (const NamePhrase phrase = grown_from(word); !phrase.starts.empty()) {
        choices.push_back(judge(phrase));
      }
    }
    std::ranges::stable_sort(choices, std::greater(), &Choice::merit);
    if (choices.empty() || !choices[0].is_credible) {
      return std::nullopt;
    }
    const auto is_rival = [&](const Choice& other) {
      const std::string& best = choices[0].rendering.target;
      return other.merit > choices[0].merit - k_least_lead && !contains(best, other.rendering.target) &&
             !contains(other.rendering.target, best);
    };
    return std::ranges::any_of(choices, is_rival) ? std::nullopt : std::optional(choices[0].rendering);
  }

 private:
  struct Choice {
    FoundRendering rendering;
    double merit;
    bool is_credible;
  };

  /// The word of the name that it sounds most like, and how much.
  std::pair<std::string_view, double> closest_part(std::string_view word) const {
    const std::string sound = sound_of(word);
    const auto likenesses = transformed(m_sounds, [&](const auto& part) { return likeness_of_sounds(sound, part); });
    const auto best = std::ranges::max_element(likenesses);
    return {m_parts[best - likenesses.begin()], *best};
  }

  TranslatedWords::Family family_of(uint32_t word, const TranslatedWords::Counts& counts) const {
    const auto [part, likeness] = closest_part(m_is_spaced ? m_words.word(word).folded : "");
    return m_words.family_of(word, counts, likeness >= k_sounds_alike / 2 ? part : "", m_name.gender);
  }

  std::vector<uint32_t> likely_heads() const {
    constexpr size_t k_tried = 6;
    constexpr double k_least_share = 0.1;
    const size_t sought = m_name.pairs.size();
    std::vector<std::pair<double, uint32_t>> ranked;
    for (const auto& [number, count] : m_counts) {
      const TranslatedWords::Word& word = m_words.word(number);
      const double share = std::min(quotient(count, sought), 1.0);
      if (share >= k_least_share && !is_filler(word.folded)) {
        const double lift = quotient(count * m_words.pair_count(), sought * word.places.size());
        const bool is_spelled = m_needs_capital || is_katakana(character_at(word.folded, 0));
        ranked.emplace_back(share * std::log(lift) + (is_spelled ? 2 * closest_part(word.folded).second : 0), number);
      }
    }
    std::ranges::sort(ranked, std::greater());
    ranked.resize(std::min(ranked.size(), k_tried));
    return transformed(ranked, [](const auto& each) { return each.second; });
  }

  /// A name neither starts nor ends with it.
  bool is_filler(const std::string& word) const {
    return m_lists.has("common", word) || m_lists.has("speech_verbs", word) || m_lists.has("particles", word) ||
           is_hiragana(character_at(word, 0)) || !has_letters(word);
  }

  double dice(const NamePhrase& phrase) const {
    return quotient(2 * phrase.pairs_with_name, m_name.pairs.size() + phrase.pairs_in_all);
  }

  /// With the word that mostly stands on that side of it.
  std::optional<NamePhrase> longer(const NamePhrase& phrase, bool to_left) const {
    constexpr double k_least_share = 0.6;
    const std::vector<TranslatedWords::Use>& uses = m_words.uses();
    TranslatedWords::Counts counts;
    for (const uint32_t start : phrase.starts) {
      const size_t joint = to_left ? start : start + phrase.families.size();
      if (joint < uses.size() && uses[joint].joins()) {
        ++counts[uses[to_left ? joint - 1 : joint].word];
      }
    }
    if (counts.empty()) {
      return std::nullopt;
    }
    NamePhrase next = phrase;
    const uint32_t word = std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
    next.families.insert(to_left ? next.families.begin() : next.families.end(), family_of(word, counts));
    next.head += to_left ? 1 : 0;
    next.locate(m_words, m_name.pairs, m_needs_capital);
    const bool is_usual =
        next.pairs_with_name >= 2 && quotient(next.starts.size(), phrase.starts.size()) >= k_least_share;
    return is_usual ? std::optional(std::move(next)) : std::nullopt;
  }

  /// Whether a phrase could be all of the name, and no more than it.
  bool is_whole_name(const NamePhrase& phrase) const {
    const std::span uses = std::span(m_words.uses()).subspan(phrase.starts[0], phrase.families.size());
    const std::string form = phrase.dictionary_form(m_words, m_lists);
    const std::string& last = phrase.families.back().headword;
    // A character that is a common word may also end a title or a description: 王后, 氷の王.
    const bool may_end_it = is_han(character_at(last, 0)) && m_parts.size() > 1 && !m_lists.has("speech_verbs", last) &&
                            (m_lists.ends_in("titles", form) || phrase.pairs_with_name >= 4);
    if (is_filler(phrase.families.front().headword) || (is_filler(last) && !may_end_it)) {
      return false;
    }
    if (!m_is_spaced) {
      const auto is_spelled = [](const auto& use) { return count_characters(use.text) > 1; };
      return (m_has_title || m_parts.size() > 1 || !m_lists.ends_in("titles", form)) &&
             (m_parts.size() > 1 || std::ranges::none_of(uses, is_spelled));
    }
    size_t words = 0;
    for (size_t index = 0; index < uses.size(); ++index) {
      const std::string& headword = phrase.families[index].headword;
      const bool is_attached = index > 0 && uses[index].gap == Gap::hyphen;
      const bool is_title = m_lists.has("titles", headword);
      // Two mentions may well share a verb.
      const bool is_chance = m_is_proper && !uses[index].capital && !is_title && !is_attached && !is_filler(headword) &&
                             phrase.pairs_with_name < 3;
      if (is_chance || (is_title && m_parts.size() == 1) || (index > 0 && uses[index].text == "s")) {
        return false;
      }
      words += is_attached || is_filler(headword) || uses[index].gap == Gap::apostrophe ? 0 : 1;
    }
    // A name that is translated, and not spelled out, may need one more word.
    const bool is_translated = closest_part(phrase.families[phrase.head].headword).second < k_sounds_alike &&
                               std::ranges::all_of(uses, &TranslatedWords::Use::capital);
    return words <= m_most_words + (is_translated ? 1 : 0);
  }

  NamePhrase grown_from(uint32_t word) const {
    const size_t longest = m_is_spaced ? m_most_words + 2 : 10;
    NamePhrase seed{{family_of(word, m_counts)}};
    seed.locate(m_words, m_name.pairs, m_needs_capital);
    NamePhrase best = seed;
    // A name of several words is better rendered by several, even if the translator sometimes drops one.
    const double slack = m_parts.size() > 1 ? 0.15 : 0;
    for (std::optional<NamePhrase> left = seed; left && !left->starts.empty(); left = longer(*left, true)) {
      for (std::optional<NamePhrase> phrase = left; phrase && phrase->families.size() <= longest;
           phrase = longer(*phrase, false)) {
        const bool is_better = phrase->families.size() > best.families.size() ? dice(*phrase) >= dice(best) - slack
                                                                              : dice(*phrase) > dice(best) + slack;
        if (is_better && is_whole_name(*phrase)) {
          best = *phrase;
        }
      }
      if (left->families.size() == longest) {
        break;
      }
    }
    return best;
  }

  Choice judge(const NamePhrase& phrase) const {
    const std::string form = phrase.dictionary_form(m_words, m_lists);
    const double likeness =
        std::max(likeness_of_sounds(sound_of(form), sound_of(m_name.spelling)), closest_part(form).second);
    const size_t found = phrase.pairs_with_name;
    const double share = quotient(found, m_name.pairs.size());
    const bool is_by_sound = m_is_proper && likeness >= k_sounds_alike && share >= 0.4;
    const bool is_by_company = found >= (m_is_proper ? 2 : 4) && share >= 0.6 && dice(phrase) >= 0.6;
    // It is also a part of other names, as 艾尔 is of 艾尔文.
    const bool is_shared = m_is_proper && found >= 4 && share >= 0.75 && dice(phrase) >= 0.3 &&
                           phrase.pairs_in_all * 4 < m_words.pair_count();
    const bool is_a_fragment = count_characters(form) == 1 && (found < 5 || dice(phrase) < 0.8);
    return {{form, phrase.gender_by_verbs(m_words, m_name.gender == Gender::unknown ? 1 : 2)},
            dice(phrase) + likeness / 2,
            (is_by_sound || is_by_company || is_shared) && !is_a_fragment};
  }

  const SoughtName& m_name;
  const TranslatedWords& m_words;
  const WordLists& m_lists;
  bool m_is_spaced;
  std::vector<std::string_view> m_parts;
  bool m_is_proper;
  bool m_needs_capital;
  bool m_has_title;
  size_t m_most_words;
  std::vector<std::string> m_sounds;
  TranslatedWords::Counts m_counts;  ///< of the words in its pairs that could be it
};

}  // namespace

std::optional<FoundRendering> find_rendering(const SoughtName& name, const TranslatedWords& words,
                                             const LanguagePair& languages) {
  return name.pairs.empty() || !has_letters(name.spelling) ? std::nullopt
                                                           : RenderingSearch(name, words, languages).run();
}

}  // namespace tomeglot
