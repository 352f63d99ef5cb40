#include "checks/sentence_pairing.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace tomeglot {
namespace {

constexpr double k_impossible = std::numeric_limits<double>::infinity();

/// Some sentences of each side that say the same. A cost is the negative logarithm of a likelihood.
struct Pairing {
  size_t first;
  size_t second;
  double cost;
};
constexpr std::array<Pairing, 6> k_pairings{{{1, 1, 0}, {1, 2, 3}, {2, 1, 3}, {2, 2, 4.5}, {1, 3, 6}, {3, 1, 6}}};

/// The cheapest ways to pair the sentences up to some place on each side.
struct BestPairings {
  double with_all = k_impossible;
  double without_one = k_impossible;
  size_t left_out = 0;

  void offer_without_one(double cost, size_t index) {
    if (cost < without_one) {
      without_one = cost;
      left_out = index;
    }
  }
};

SentenceShape shape_of_last(std::span<const SentenceShape> sentences, size_t end, size_t count) {
  SentenceShape whole;
  for (const SentenceShape& sentence : sentences.subspan(end - count, count)) {
    whole.length += sentence.length;
    whole.marks |= sentence.marks;
  }
  return whole;
}

double cost_of_difference(const SentenceShape& first, const SentenceShape& second) {
  constexpr double k_variance = 1.5;
  constexpr double k_cost_of_a_mark = 2;
  const double excess = length_excess(first.length, second.length);
  return excess * excess / k_variance / 2 +
         k_cost_of_a_mark * static_cast<double>((first.marks ^ second.marks).count());
}

}  // namespace

double length_excess(double first, double second) {
  // Chance adds up word by word, but a translator's terseness holds through a paragraph.
  const double mean = (first + second) / 2;
  return (first - second) / std::sqrt(20 + mean + mean * mean / 400);
}

std::optional<UnpairedSentence> find_unpaired(std::span<const SentenceShape> longer,
                                              std::span<const SentenceShape> shorter) {
  constexpr double k_shortest_missed = 25;
  constexpr size_t k_most_cells = 100'000;
  if (longer.size() * shorter.size() > k_most_cells) {
    return std::nullopt;
  }
  std::vector best(longer.size() + 1, std::vector<BestPairings>(shorter.size() + 1));
  best[0][0].with_all = 0;
  for (size_t row = 1; row <= longer.size(); ++row) {
    for (size_t column = 0; column <= shorter.size(); ++column) {
      BestPairings& here = best[row][column];
      if (longer[row - 1].length >= k_shortest_missed) {
        here.offer_without_one(best[row - 1][column].with_all, row - 1);
      }
      for (const auto& [first, second, rarity] : k_pairings) {
        if (first <= row && second <= column) {
          const BestPairings& before = best[row - first][column - second];
          const double cost =
              rarity + cost_of_difference(shape_of_last(longer, row, first), shape_of_last(shorter, column, second));
          here.with_all = std::min(here.with_all, before.with_all + cost);
          here.offer_without_one(before.without_one + cost, before.left_out);
        }
      }
    }
  }
  const BestPairings& whole = best.back().back();
  return whole.without_one < whole.with_all && whole.with_all < k_impossible
             ? std::optional(UnpairedSentence{whole.left_out, whole.with_all - whole.without_one})
             : std::nullopt;
}

}  // namespace tomeglot
