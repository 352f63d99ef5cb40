#pragma once

#include "alignment/match_scorer.hpp"

namespace tomeglot {

/// The part of the table that is searched. The whole of it has a thousand million cells for a long novel.
struct SearchBand {
  struct Columns {
    size_t first;
    size_t last;
  };

  size_t first_row = 0;
  std::vector<Columns> rows;

  /// Along the `anchors`, which are in order, and between them as widely as can be afforded.
  static SearchBand around(std::span<const SentenceMatch> anchors, Crossing end);
};

/// Finds the best way through a band, from its first cell to its last, by matches and by gaps.
class PathSearch {
 public:
  /// It tries only the first `shapes` of a match.
  PathSearch(const MatchScorer& scorer, SearchBand band, size_t shapes = k_match_shapes.size());

  const std::vector<SentenceMatch>& matches() const { return m_matches; }

  /// The ends of matches that no path nearly as good would put elsewhere, in order.
  std::vector<Crossing> sure_crossings() const;

 private:
  /// The best scores of the ways to a cell.
  struct Cell {
    double matching = MatchScorer::k_never;
    double skipping = MatchScorer::k_never;
  };
  using Cells = std::vector<Cell>;

  Cell cell_at(const Cells& cells, Crossing at) const;
  template <bool Backward>
  Cells fill() const;
  template <bool Backward>
  std::pair<double, size_t> best_match(const Cells& cells, Crossing at) const;
  void trace_back();

  const MatchScorer& m_scorer;
  SearchBand m_band;
  size_t m_shapes;
  std::vector<size_t> m_row_starts;
  Cells m_forward;
  std::vector<SentenceMatch> m_matches;
};

}  // namespace tomeglot
