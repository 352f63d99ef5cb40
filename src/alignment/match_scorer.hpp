#pragma once

#include "alignment/lexicon.hpp"

namespace tomeglot {

/// So many sentences of each book can make a match. The commonest come first.
constexpr std::array<Crossing, 10> k_match_shapes{
    {{1, 1}, {1, 2}, {2, 1}, {2, 2}, {1, 3}, {3, 1}, {2, 3}, {3, 2}, {1, 4}, {4, 1}}};

/// What a translator tends to do. It starts as a guess, and is then measured on the book.
struct TranslatorHabits {
  double ratio = 1;  ///< of the columns' length to the rows'
  std::array<double, k_match_shapes.size()> shapes{0.76, 0.08, 0.08, 0.02, 0.02, 0.02, 0.005, 0.005, 0.005, 0.005};
  std::array<double, 3> signs_kept{0.4, 0.5, 0.6};  ///< beyond chance: borders, speech and marks
  std::vector<WordLink> links;

  /// All but the links. A few matches move it only a little.
  void measure(const SentenceList& rows, const SentenceList& columns, std::span<const SentenceMatch> matches);
};

/// A score is the logarithm of how much likelier some sentences are as a translation of each other than as strangers.
/// So to leave sentences out costs nothing, however many they are, and unrelated books have no path that scores well.
class MatchScorer {
 public:
  static constexpr double k_never = -1e18;

  MatchScorer(const SentenceList& rows, const SentenceList& columns, const TranslatorHabits& habits);

  /// Of the match that has this shape and ends at `end`.
  double score(Crossing end, size_t shape) const;

  /// Of starting or ending a gap. Cuts tend to be whole paragraphs.
  double cost_of_gap_edge(Crossing at) const;

 private:
  static constexpr size_t k_most_joined = 4;

  /// From one to four sentences in a row.
  struct Stretch {
    float size = 0;       ///< the logarithm of its length
    float sharpness = 0;  ///< one over the spread of that in translation
    float base = 0;       ///< what it adds to any match, if none of its linked words is answered
    uint32_t first_link = 0;
    uint32_t link_count = 0;
    SentenceSigns signs;
  };

  struct Side {
    std::vector<Stretch> stretches;  ///< by their end, then by their number of sentences
    std::vector<uint32_t> links;
    std::vector<float> gap_costs;
  };

  using SignScores = std::array<std::array<float, SentenceSigns::k_values>, SentenceSigns::k_values>;

  static Side describe(const SentenceList& list, double scale, std::span<const WordLink> links, size_t side);
  double score_words(const Stretch& row, const Stretch& column, size_t shape) const;

  Side m_rows;
  Side m_columns;
  std::vector<float> m_link_scores;
  std::array<float, k_match_shapes.size()> m_shape_scores{};
  std::array<float, k_match_shapes.size()> m_word_discounts{};  ///< more sentences hold a word by chance more often
  std::array<SignScores, 3> m_sign_scores{};
};

}  // namespace tomeglot
