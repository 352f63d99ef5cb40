#include "alignment/match_scorer.hpp"

#include <cmath>

#include "checks/sentence_pairing.hpp"
#include "util/lists.hpp"

namespace tomeglot {
namespace {

constexpr std::array k_sentence_signs{&SentenceSigns::border, &SentenceSigns::speech, &SentenceSigns::mark};
constexpr double k_word_trust = 0.7;  // the words of a sentence are not independent witnesses
constexpr double k_length_padding = 10;

using SignShares = std::array<double, SentenceSigns::k_values>;

SignShares shares_of_sign(const SentenceList& list, uint8_t SentenceSigns::* sign) {
  SignShares shares{1, 1, 1};
  for (const SentenceList::Sentence& sentence : list.sentences) {
    ++shares[sentence.signs.*sign];
  }
  for (double& share : shares) {
    share /= static_cast<double>(list.size() + shares.size());
  }
  return shares;
}

SentenceSigns signs_between(const SentenceList& list, size_t begin, size_t end) {
  SentenceSigns signs = list.sentences[begin].signs;
  signs.mark = list.sentences[end - 1].signs.mark;
  return signs;
}

/// How unusual the size of a stretch is among those of as many sentences.
class SizeSpread {
 public:
  SizeSpread(const SentenceList& list, double scale, size_t count) {
    constexpr double k_least_variance = 0.05;
    double stretches = 0;
    double squares = 0;
    for (size_t end = count; end <= list.size(); ++end) {
      const double size = std::log(scale * list.length_of(end - count, end) + k_length_padding);
      ++stretches;
      m_mean += size;
      squares += size * size;
    }
    m_mean /= std::max(stretches, 1.0);
    m_variance = std::max(squares / std::max(stretches, 1.0) - m_mean * m_mean, k_least_variance);
  }

  double surprise(double size) const {
    constexpr double k_most = 3;
    return std::log(m_variance) / 2 + std::min((size - m_mean) * (size - m_mean) / m_variance / 2, k_most);
  }

 private:
  double m_mean = 0;
  double m_variance = 0;
};

double score_of_unanswered(const WordLink& link, size_t side) {
  return k_word_trust * std::log(1 - link.kept[side]) / 2;
}

}  // namespace

void TranslatorHabits::measure(const SentenceList& rows, const SentenceList& columns,
                               std::span<const SentenceMatch> matches) {
  constexpr double k_weight_of_guess = 20;  // in matches
  constexpr double k_most_kept = 0.9;
  const TranslatorHabits guess;
  const auto count = static_cast<double>(matches.size());
  const auto blend = [&](double measured, double guessed) {
    return (measured * count + guessed * k_weight_of_guess) / (count + k_weight_of_guess);
  };
  const auto share_of = [&](const auto& fits) {
    return static_cast<double>(std::ranges::count_if(matches, fits)) / count;
  };
  ratio = sum_of(matches, [&](const auto& match) { return columns.length_of(match.from.column, match.to.column); }) /
          sum_of(matches, [&](const auto& match) { return rows.length_of(match.from.row, match.to.row); });
  for (size_t shape = 0; shape < shapes.size(); ++shape) {
    const auto has_it = [&](const SentenceMatch& match) {
      return Crossing{match.to.row - match.from.row, match.to.column - match.from.column} == k_match_shapes[shape];
    };
    shapes[shape] = blend(share_of(has_it), guess.shapes[shape]);
  }
  for (size_t index = 0; index < signs_kept.size(); ++index) {
    const auto sign = k_sentence_signs[index];
    const SignShares first = shares_of_sign(rows, sign);
    const SignShares second = shares_of_sign(columns, sign);
    const double chance = first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
    const double agreeing = share_of([&](const SentenceMatch& match) {
      return signs_between(rows, match.from.row, match.to.row).*sign ==
             signs_between(columns, match.from.column, match.to.column).*sign;
    });
    signs_kept[index] =
        std::clamp(blend((agreeing - chance) / (1 - chance), guess.signs_kept[index]), 0.0, k_most_kept);
  }
}

MatchScorer::MatchScorer(const SentenceList& rows, const SentenceList& columns, const TranslatorHabits& habits)
    : m_rows(describe(rows, 1, habits.links, 0)), m_columns(describe(columns, 1 / habits.ratio, habits.links, 1)) {
  for (const WordLink& link : habits.links) {
    const auto gain = [&](size_t side, const SentenceList& other) {
      const double chance =
          static_cast<double>(other.words[link.words[1 - side]].sentences) / static_cast<double>(other.size());
      return k_word_trust * std::log(link.kept[side] / chance + 1 - link.kept[side]) / 2 -
             score_of_unanswered(link, side);
    };
    m_link_scores.push_back(static_cast<float>(gain(0, columns) + gain(1, rows)));
  }
  for (size_t shape = 0; shape < k_match_shapes.size(); ++shape) {
    const auto [down, across] = k_match_shapes[shape];
    m_shape_scores[shape] = static_cast<float>(std::log(habits.shapes[shape]));
    m_word_discounts[shape] = static_cast<float>(k_word_trust * std::log(static_cast<double>(down * across)) / 2);
  }
  for (size_t index = 0; index < k_sentence_signs.size(); ++index) {
    const SignShares first = shares_of_sign(rows, k_sentence_signs[index]);
    const SignShares second = shares_of_sign(columns, k_sentence_signs[index]);
    const double kept = habits.signs_kept[index];
    for (size_t value = 0; value < SentenceSigns::k_values; ++value) {
      m_sign_scores[index][value].fill(static_cast<float>(std::log(1 - kept)));
      m_sign_scores[index][value][value] =
          static_cast<float>(std::log(kept / std::max(first[value], second[value]) + 1 - kept));
    }
  }
}

MatchScorer::Side MatchScorer::describe(const SentenceList& list, double scale, std::span<const WordLink> links,
                                        size_t side) {
  constexpr double k_cost_of_joining_paragraphs = 2.5;
  constexpr double k_usual_excess = 1.2;
  constexpr float k_cost_of_gap_at_border = 1;
  constexpr float k_cost_of_gap_within = 2.25;
  std::vector<std::optional<uint32_t>> link_of(list.words.size());
  for (uint32_t number = 0; number < links.size(); ++number) {
    link_of[links[number].words[side]] = number;
  }
  const std::vector<double> unanswered =
      transformed(links, [&](const WordLink& link) { return score_of_unanswered(link, side); });
  std::vector<SizeSpread> spreads;
  spreads.reserve(k_most_joined);
  for (size_t count = 1; count <= k_most_joined; ++count) {
    spreads.emplace_back(list, scale, count);
  }

  Side described{std::vector<Stretch>((list.size() + 1) * k_most_joined)};
  for (size_t end = 0; end <= list.size(); ++end) {
    described.gap_costs.push_back(list.opens_paragraph(end) ? k_cost_of_gap_at_border : k_cost_of_gap_within);
    std::vector<uint32_t> held;
    double joins = 0;
    for (size_t count = 1; count <= std::min(end, k_most_joined); ++count) {
      for (const uint32_t word : list.sentences[end - count].words) {
        if (link_of[word]) {
          held.push_back(*link_of[word]);
        }
      }
      std::ranges::sort(held);
      held.erase(std::ranges::unique(held).begin(), held.end());
      const double length = scale * list.length_of(end - count, end);
      const double size = std::log(length + k_length_padding);
      const double sharpness = (length + k_length_padding) * length_excess(length + 1, length) / k_usual_excess;
      const double base = (std::log(sharpness) + spreads[count - 1].surprise(size)) / 2 -
                          joins * k_cost_of_joining_paragraphs +
                          sum_of(held, [&](uint32_t link) { return unanswered[link]; });
      described.stretches[end * k_most_joined + count - 1] = {
          static_cast<float>(size),           static_cast<float>(sharpness),
          static_cast<float>(base),           static_cast<uint32_t>(described.links.size()),
          static_cast<uint32_t>(held.size()), signs_between(list, end - count, end)};
      described.links.insert(described.links.end(), held.begin(), held.end());
      joins += list.opens_paragraph(end - count) && !list.follows_open_end(end - count) ? 1 : 0;
    }
  }
  return described;
}

double MatchScorer::score(Crossing end, size_t shape) const {
  constexpr float k_start_of_tail = 1.5;  // beyond it, a free rendering is likelier than the bell curve says
  constexpr float k_widest_miss = 7;
  const Stretch& row = m_rows.stretches[end.row * k_most_joined + k_match_shapes[shape].row - 1];
  const Stretch& column = m_columns.stretches[end.column * k_most_joined + k_match_shapes[shape].column - 1];
  const float miss = std::abs(row.size - column.size) * (row.sharpness + column.sharpness) / 2;
  if (miss > k_widest_miss) {
    return k_never;
  }
  const float near = std::min(miss, k_start_of_tail);
  const float shown = m_shape_scores[shape] + row.base + column.base - near * (miss - near / 2) +
                      m_sign_scores[0][row.signs.border][column.signs.border] +
                      m_sign_scores[1][row.signs.speech][column.signs.speech] +
                      m_sign_scores[2][row.signs.mark][column.signs.mark];
  return shown + (row.link_count > 0 && column.link_count > 0 ? score_words(row, column, shape) : 0);
}

double MatchScorer::cost_of_gap_edge(Crossing at) const {
  return m_rows.gap_costs[at.row] + m_columns.gap_costs[at.column];
}

double MatchScorer::score_words(const Stretch& row, const Stretch& column, size_t shape) const {
  const uint32_t* first = m_rows.links.data() + row.first_link;
  const uint32_t* second = m_columns.links.data() + column.first_link;
  const uint32_t* const first_end = first + row.link_count;
  const uint32_t* const second_end = second + column.link_count;
  float sum = 0;
  while (first != first_end && second != second_end) {
    const uint32_t a = *first;
    const uint32_t b = *second;
    if (a == b) {
      sum += std::max(m_link_scores[a] - m_word_discounts[shape], 0.0F);
    }
    first += a <= b ? 1 : 0;
    second += b <= a ? 1 : 0;
  }
  return sum;
}

}  // namespace tomeglot
