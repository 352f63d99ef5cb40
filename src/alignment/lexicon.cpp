#include "alignment/lexicon.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "alignment/sounds.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Takes links in the order of their merit, and passes over those whose words are taken.
class LinkChooser {
 public:
  LinkChooser(const SentenceList& rows, const SentenceList& columns)
      : m_taken{std::vector<bool>(rows.words.size()), std::vector<bool>(columns.words.size())} {}

  void offer(const WordLink& link) {
    if (!m_taken[0][link.words[0]] && !m_taken[1][link.words[1]]) {
      m_taken[0][link.words[0]] = m_taken[1][link.words[1]] = true;
      m_links.push_back(link);
    }
  }

  const std::vector<WordLink>& links() const { return m_links; }

 private:
  std::array<std::vector<bool>, 2> m_taken;
  std::vector<WordLink> m_links;
};

/// The commonest word that has each key. One with an empty key is left out.
template <typename Key>
std::map<std::string, uint32_t> words_by_key(const SentenceList& list, Key key_of) {
  std::map<std::string, uint32_t> words;
  for (uint32_t number = 0; number < list.words.size(); ++number) {
    if (std::string key = key_of(list.words[number]); !key.empty()) {
      uint32_t& best = words.try_emplace(std::move(key), number).first->second;
      best = list.words[number].sentences > list.words[best].sentences ? number : best;
    }
  }
  return words;
}

std::vector<uint32_t> words_between(const SentenceList& list, size_t begin, size_t end) {
  std::vector<uint32_t> words;
  for (size_t index = begin; index < end; ++index) {
    words.insert(words.end(), list.sentences[index].words.begin(), list.sentences[index].words.end());
  }
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

/// Dunning's G², for two words that are in `first` and `second` of `all` matches, and together in `both`.
double association(double both, double first, double second, double all) {
  const auto term = [](double count) { return count > 0 ? count * std::log(count) : 0; };
  return 2 * (term(both) + term(first - both) + term(second - both) + term(all - first - second + both) + term(all) -
              term(first) - term(all - first) - term(second) - term(all - second));
}

}  // namespace

std::vector<WordLink> guess_links(const SentenceList& rows, const SentenceList& columns) {
  constexpr double k_kept = 0.5;
  const bool is_one_language = rows.language_code == columns.language_code;
  LinkChooser chooser(rows, columns);
  const auto link_by = [&](const auto& key_of) {
    const auto others = words_by_key(columns, key_of);
    for (const auto& [key, word] : words_by_key(rows, key_of)) {
      if (const auto other = look_up(others, key)) {
        // The commoner of the two cannot always be answered by the rarer.
        const double excess = static_cast<double>(rows.words[word].sentences * columns.size()) /
                              static_cast<double>(columns.words[*other].sentences * rows.size());
        chooser.offer({{word, *other}, {k_kept / std::max(1.0, excess), k_kept * std::min(1.0, excess)}});
      }
    }
  };
  link_by([&](const SentenceList::Word& word) {
    const bool is_telling = count_characters(word.stem) > 3 || digit_value(character_at(word.stem, 0)).has_value();
    return is_one_language || is_telling ? word.stem : "";
  });
  link_by([](const SentenceList::Word& word) {
    const std::string consonants = word.name.empty() ? "" : consonants_of(sound_of(word.name));
    return consonants.size() >= 3 ? consonants : "";
  });
  return chooser.links();
}

std::vector<WordLink> learn_links(const SentenceList& rows, const SentenceList& columns,
                                  std::span<const SentenceMatch> matches, std::span<const WordLink> guesses) {
  constexpr double k_least_association = 15;  // by chance, one pair of words in ten thousand has it
  constexpr double k_least_share = 0.15;
  std::vector<std::vector<uint32_t>> matches_with(rows.words.size());
  std::vector<std::vector<uint32_t>> answers;
  std::vector<uint32_t> answer_counts(columns.words.size());
  for (const SentenceMatch& match : matches) {
    for (const uint32_t word : words_between(rows, match.from.row, match.to.row)) {
      matches_with[word].push_back(static_cast<uint32_t>(answers.size()));
    }
    for (const uint32_t word : answers.emplace_back(words_between(columns, match.from.column, match.to.column))) {
      ++answer_counts[word];
    }
  }

  const auto all = static_cast<double>(matches.size());
  std::vector<std::pair<double, WordLink>> candidates;
  std::vector<uint32_t> together(columns.words.size());
  for (uint32_t word = 0; word < matches_with.size(); ++word) {
    std::vector<uint32_t> met;
    for (const uint32_t match : matches_with[word]) {
      std::ranges::copy_if(answers[match], std::back_inserter(met),
                           [&](uint32_t other) { return together[other]++ == 0; });
    }
    const auto first = static_cast<double>(matches_with[word].size());
    for (const uint32_t other : met) {
      const double both = std::exchange(together[other], 0);
      const double second = answer_counts[other];
      if (both < 2 || both < k_least_share * std::max(first, second) || both * all <= first * second) {
        continue;
      }
      // One meeting is not counted, or a wrong match would vouch for itself.
      if (const double strength = association(both, first, second, all); strength >= k_least_association) {
        candidates.push_back({strength, {{word, other}, {(both - 1) / (first + 1), (both - 1) / (second + 1)}}});
      }
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &std::pair<double, WordLink>::first);
  LinkChooser chooser(rows, columns);
  for (const auto& [strength, link] : candidates) {
    chooser.offer(link);
  }
  for (const WordLink& guess : guesses) {
    chooser.offer(guess);
  }
  return chooser.links();
}

}  // namespace tomeglot
