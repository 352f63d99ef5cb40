#include "alignment/path_search.hpp"

#include <algorithm>
#include <cmath>

namespace tomeglot {
namespace {

/// What the edge of a gap costs more in a wide row. Among thousands of sentences a few always fit by chance, and a path
/// that leaps from one such place to the next would beat the true one.
double cost_of_freedom(size_t width) {
  constexpr double k_narrow = 30;
  return std::log(std::max(static_cast<double>(width) / k_narrow, 1.0)) * 2 / 3;
}

}  // namespace

SearchBand SearchBand::around(std::span<const SentenceMatch> anchors, Crossing end) {
  constexpr size_t k_margin = 10;
  constexpr size_t k_cells_between_anchors = 2'000'000;
  std::vector<Crossing> corners{{}};
  size_t free_rows = end.row + 1;
  for (const SentenceMatch& anchor : anchors) {
    corners.insert(corners.end(), {anchor.from, anchor.to});
    free_rows -= anchor.to.row - anchor.from.row;
  }
  corners.push_back(end);
  const size_t reach = std::max(k_cells_between_anchors / free_rows, k_margin);
  const auto less = [](size_t number, size_t by) { return number - std::min(number, by); };

  SearchBand band{.rows = std::vector<Columns>(end.row + 1, {end.column, 0})};
  for (size_t index = 1; index < corners.size(); ++index) {
    const Crossing from = corners[index - 1];
    const Crossing to = corners[index];
    const auto diagonal = [&](size_t row) {
      return from.column + (to.column - from.column) * (row - from.row) / (to.row - from.row + 1);
    };
    // The edge of a gap may move by a few rows, so those rows need both of its sides.
    for (size_t row = less(from.row, k_margin); row <= std::min(to.row + k_margin, end.row); ++row) {
      const size_t inner = std::clamp(row, from.row, to.row);
      Columns& columns = band.rows[row];
      columns.first = std::min(columns.first, std::max(less(diagonal(inner), reach), less(from.column, 2)));
      columns.last = std::max(columns.last, std::min({diagonal(inner + 1) + reach, to.column + 2, end.column}));
    }
  }
  return band;
}

PathSearch::PathSearch(const MatchScorer& scorer, SearchBand band, size_t shapes)
    : m_scorer(scorer), m_band(std::move(band)), m_shapes(shapes), m_row_starts{0} {
  for (const auto& [first, last] : m_band.rows) {
    m_row_starts.push_back(m_row_starts.back() + last - first + 1);
  }
  m_forward = fill<false>();
  trace_back();
}

/// A step off the top or the left wraps around, and so is outside the band too.
inline PathSearch::Cell PathSearch::cell_at(const Cells& cells, Crossing at) const {
  const size_t row = at.row - m_band.first_row;
  if (row >= m_band.rows.size() || at.column < m_band.rows[row].first || at.column > m_band.rows[row].last) {
    return {};
  }
  return cells[m_row_starts[row] + at.column - m_band.rows[row].first];
}

/// The score of the best way that reaches the cell by a match, and that match's shape.
template <bool Backward>
std::pair<double, size_t> PathSearch::best_match(const Cells& cells, Crossing at) const {
  std::pair<double, size_t> best{MatchScorer::k_never, 0};
  for (size_t shape = 0; shape < m_shapes; ++shape) {
    const auto [down, across] = k_match_shapes[shape];
    const Crossing other =
        Backward ? Crossing{at.row + down, at.column + across} : Crossing{at.row - down, at.column - across};
    if (const double before = cell_at(cells, other).matching; before > MatchScorer::k_never) {
      if (const double score = before + m_scorer.score(Backward ? other : at, shape); score > best.first) {
        best = {score, shape};
      }
    }
  }
  return best;
}

template <bool Backward>
PathSearch::Cells PathSearch::fill() const {
  Cells cells(m_row_starts.back());
  for (size_t step = 0; step < m_band.rows.size(); ++step) {
    const size_t row = Backward ? m_band.rows.size() - 1 - step : step;
    const auto [first, last] = m_band.rows[row];
    const double freedom = cost_of_freedom(last - first);
    double skipping = step == 0 ? 0 : MatchScorer::k_never;
    for (size_t count = 0; count <= last - first; ++count) {
      const Crossing at{m_band.first_row + row, Backward ? last - count : first + count};
      const double matching = step + count == 0 ? 0 : best_match<Backward>(cells, at).first;
      const double edge = m_scorer.cost_of_gap_edge(at) + freedom;
      const Cell neighbour = cell_at(cells, {Backward ? at.row + 1 : at.row - 1, at.column});
      skipping = std::max({skipping, neighbour.skipping, matching - edge});
      cells[m_row_starts[row] + at.column - first] = {std::max(matching, skipping - edge), skipping};
    }
  }
  return cells;
}

void PathSearch::trace_back() {
  constexpr double k_rounding = 1e-3;
  const Crossing start{m_band.first_row, m_band.rows.front().first};
  Crossing at{m_band.first_row + m_band.rows.size() - 1, m_band.rows.back().last};
  bool is_matching = m_forward.back().matching >= m_forward.back().skipping;
  while (at != start) {
    const Cell here = cell_at(m_forward, at);
    const Crossing up{at.row - 1, at.column};
    const Crossing left{at.row, at.column - 1};
    if (is_matching) {
      const auto [score, shape] = best_match<false>(m_forward, at);
      is_matching = score >= here.matching - k_rounding;
      if (is_matching) {
        const Crossing from{at.row - k_match_shapes[shape].row, at.column - k_match_shapes[shape].column};
        m_matches.push_back({from, at, m_scorer.score(at, shape)});
        at = from;
      }
    } else if (cell_at(m_forward, up).skipping >= here.skipping) {
      at = up;
    } else if (cell_at(m_forward, left).skipping >= here.skipping) {
      at = left;
    } else {
      is_matching = true;
    }
  }
  std::ranges::reverse(m_matches);
}

std::vector<Crossing> PathSearch::sure_crossings() const {
  constexpr double k_least_lead = 3;  // the rival is twenty times less likely
  constexpr size_t k_reach = 8;
  const Cells backward = fill<true>();
  std::vector<Crossing> ends;
  for (const SentenceMatch& match : m_matches) {
    ends.insert(ends.end(), {match.from, match.to});
  }
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  const auto through = [&](Crossing at) { return cell_at(m_forward, at).matching + cell_at(backward, at).matching; };
  const auto is_sure = [&](Crossing at) {
    for (size_t far = 1; far <= k_reach; ++far) {
      for (const Crossing rival : {Crossing{at.row - far, at.column}, Crossing{at.row + far, at.column},
                                   Crossing{at.row, at.column - far}, Crossing{at.row, at.column + far}}) {
        if (through(rival) > through(at) - k_least_lead && !std::ranges::binary_search(ends, rival)) {
          return false;
        }
      }
    }
    return true;
  };
  std::vector<Crossing> sure;
  std::ranges::copy_if(ends, std::back_inserter(sure), is_sure);
  return sure;
}

}  // namespace tomeglot
