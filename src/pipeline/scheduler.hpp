#pragma once

#include <set>

#include "pipeline/board.hpp"
#include "pipeline/budget.hpp"

namespace tomeglot {

constexpr int k_chapters_in_a_fold = 12;

/// The last chapter of the dozen that a chapter is in.
constexpr int fold_end(int chapter) {
  return (chapter + k_chapters_in_a_fold - 1) / k_chapters_in_a_fold * k_chapters_in_a_fold;
}

enum class Task { summarise, fold, draft, redraft, amend, review, correct, proofread };

/// One request's worth of work. A fold belongs to the last chunk that it covers, or to the first of the book if it
/// covers the earlier volumes.
struct Job {
  Task task;
  Route route;
  size_t chunk;
  std::vector<size_t> segments;
  int tries = 0;
  bool is_retry = false;  ///< after a failure, a split or a wrong length
  int folds_to = 0;       ///< the last chapter that a fold covers
};

/// Decides what a free server does next. It has no state of its own.
///
/// The proofreader reads a few chunks ahead of the translator, and otherwise every server takes the earliest work
/// that it can do, so chapters finish in reading order. In classic mode only one job is out at a time.
class Scheduler {
 public:
  Scheduler(const Board& board, const Budget& budget, size_t translators)
      : m_board(board), m_budget(budget), m_translators(translators) {}

  /// With `first_chapter_only`, nothing past the first chapter that is unfinished.
  std::optional<Job> next(const std::set<Route>& routes, bool first_chapter_only = false) const;

  /// Whether any job is out or still to come.
  bool has_work() const;

 private:
  /// The summaries and folds that drafts are waiting for.
  struct Reading {
    std::optional<Job> next;
    size_t frontier;  ///< chunks before this one have all that they need
  };

  size_t end_of_unfinished_chapter() const;
  Reading plan_reading() const;
  std::optional<Job> next_classic() const;
  Job text_job(size_t index) const;
  Job summary_job(Task task, size_t index) const;

  const Board& m_board;
  const Budget& m_budget;
  size_t m_translators;
};

}  // namespace tomeglot
