#include "alignment/matching.hpp"

#include <cmath>

#include "alignment/path_search.hpp"
#include "util/lists.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_sample_rows = 60;

/// Matches with no gap between them.
using MatchRun = std::vector<SentenceMatch>;

double score_of_run(const MatchRun& run) {
  return sum_of(run, &SentenceMatch::score);
}

/// The more room a run had to choose its place in, the better it must score. The room of one grows as its neighbours
/// go, so the runs that chance has strewn between two unrelated texts fall together.
std::vector<MatchRun> credible_runs(std::span<const SentenceMatch> matches, Crossing start, Crossing end) {
  constexpr double k_caution = 1.3;
  constexpr double k_least_score = 6;  // more than one sentence can earn by its length and its signs
  std::vector<MatchRun> runs;
  for (const SentenceMatch& match : matches) {
    if (runs.empty() || runs.back().back().to != match.from) {
      runs.emplace_back();
    }
    runs.back().push_back(match);
  }
  for (size_t index = 0; index < runs.size();) {
    const Crossing before = index == 0 ? start : runs[index - 1].back().to;
    const Crossing after = index + 1 == runs.size() ? end : runs[index + 1].front().from;
    const Crossing from = runs[index].front().from;
    const Crossing to = runs[index].back().to;
    const size_t room =
        (1 + from.row - before.row + after.row - to.row) * (1 + from.column - before.column + after.column - to.column);
    if (score_of_run(runs[index]) >= std::max(k_least_score, k_caution * std::log(static_cast<double>(room)))) {
      ++index;
    } else {
      runs.erase(runs.begin() + static_cast<ptrdiff_t>(index));
      index -= index > 0 ? 1 : 0;
    }
  }
  return runs;
}

std::vector<SentenceMatch> matches_of_runs(const std::vector<MatchRun>& runs) {
  std::vector<SentenceMatch> matches;
  for (const MatchRun& run : runs) {
    matches.insert(matches.end(), run.begin(), run.end());
  }
  return matches;
}

/// The best run of each of up to `most` samples from all over the rows.
std::vector<MatchRun> seek_samples(const MatchScorer& scorer, Crossing end, size_t most) {
  constexpr size_t k_plain_shapes = 3;
  const size_t count = std::clamp<size_t>(end.row / k_sample_rows, 1, most);
  const size_t height = std::min(k_sample_rows, end.row);
  std::vector<MatchRun> found;
  for (size_t sample = 0; sample < count; ++sample) {
    const size_t first = (2 * sample + 1) * end.row / (2 * count) - height / 2;
    const PathSearch search(scorer, {first, std::vector<SearchBand::Columns>(height + 1, {0, end.column})},
                            k_plain_shapes);
    const std::vector<MatchRun> runs = credible_runs(search.matches(), {first, 0}, {first + height, end.column});
    if (!runs.empty()) {
      found.push_back(*std::ranges::max_element(runs, {}, score_of_run));
    }
  }
  return found;
}

/// The runs that are in the same order in both books and score the most together.
std::vector<MatchRun> best_chain(const std::vector<MatchRun>& runs) {
  std::vector<std::vector<MatchRun>> chains{{}};
  const auto worth = [](const std::vector<MatchRun>& chain) { return sum_of(chain, score_of_run); };
  for (const MatchRun& run : runs) {
    const Crossing start = run.front().from;
    std::vector<MatchRun> longer = *std::ranges::max_element(chains, {}, [&](const std::vector<MatchRun>& chain) {
      const Crossing last = chain.empty() ? Crossing{} : chain.back().back().to;
      return last.row <= start.row && last.column <= start.column ? worth(chain) : -1;
    });
    longer.push_back(run);
    chains.push_back(std::move(longer));
  }
  return *std::ranges::max_element(chains, {}, worth);
}

/// The usual ratio of the languages, that of the mean sentences or that of the books: whichever finds the most.
double first_ratio(const SentenceList& rows, const SentenceList& columns, TranslatorHabits habits) {
  constexpr size_t k_samples = 4;
  constexpr double k_as_good_as_equal = 0.08;
  const double of_books = columns.length_of(0, columns.size()) / rows.length_of(0, rows.size());
  const double of_sentences = of_books * static_cast<double>(rows.size()) / static_cast<double>(columns.size());
  std::vector<double> ratios;
  for (const double ratio : {1.0, of_sentences, of_books}) {
    const auto is_near = [&](double other) { return std::abs(std::log(ratio / other)) < k_as_good_as_equal; };
    if (std::ranges::none_of(ratios, is_near)) {
      ratios.push_back(ratio);
    }
  }
  const std::vector<double> scores = transformed(ratios, [&](double ratio) {
    habits.ratio = ratio;
    const size_t samples = ratios.size() > 1 ? k_samples : 1;
    return sum_of(seek_samples({rows, columns, habits}, {rows.size(), columns.size()}, samples), score_of_run);
  });
  return ratios[std::ranges::max_element(scores) - scores.begin()];
}

}  // namespace

SentenceMatching match_sentences(const SentenceList& rows, const SentenceList& columns) {
  constexpr size_t k_cells_searched_whole = 250'000;
  constexpr size_t k_samples = 20;
  constexpr int k_passes = 4;
  const Crossing end{rows.size(), columns.size()};
  const std::vector<WordLink> guesses = guess_links(rows, columns);
  TranslatorHabits habits{.links = guesses};
  habits.ratio = first_ratio(rows, columns, habits);

  SentenceMatching found;
  if (end.row * end.column > k_cells_searched_whole) {
    found.matches = matches_of_runs(best_chain(seek_samples({rows, columns, habits}, end, k_samples)));
  }
  for (int pass = 1; pass <= k_passes && (pass == 1 || !found.matches.empty()); ++pass) {
    if (!found.matches.empty()) {
      habits.measure(rows, columns, found.matches);
      habits.links = learn_links(rows, columns, found.matches, guesses);
    }
    const MatchScorer scorer(rows, columns, habits);
    const PathSearch search(scorer, SearchBand::around(found.matches, end));
    found.matches = matches_of_runs(credible_runs(search.matches(), {}, end));
    if (pass == k_passes) {
      found.sure = search.sure_crossings();
    }
  }
  return found;
}

}  // namespace tomeglot
