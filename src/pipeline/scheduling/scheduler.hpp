#pragma once

#include <functional>
#include <set>

#include "pipeline/scheduling/budget.hpp"
#include "pipeline/scheduling/work_state.hpp"

namespace tomeglot {

constexpr int k_chapters_in_a_fold = 12;

/// The last chapter of the dozen that a chapter is in.
constexpr int fold_end(int chapter) {
  return (chapter + k_chapters_in_a_fold - 1) / k_chapters_in_a_fold * k_chapters_in_a_fold;
}

/// One request's worth of work. A fold belongs to the last chunk that it covers, or to the first of the book if it
/// covers the earlier volumes.
struct Job {
  const Task* task;
  Route route;
  size_t chunk;
  std::vector<size_t> segments;
  int tries = 0;
  bool is_retry = false;  ///< after a failure, a split or a wrong length
  int folds_to = 0;       ///< the last chapter that a fold covers
};

struct Capacity {
  size_t translators = 1;  ///< requests for a draft that can be out at a time
  bool swaps_models = false;
  bool in_reading_order = false;
  size_t servers_apart = 0;  ///< that draft while others review
  bool speculates = false;   ///< so a translator has several tokens in a step for each request

  bool operator==(const Capacity&) const = default;
};

/// The earlier chunks whose drafts a chunk is to be shown, as it repeats their phrases.
using QuotedChunks = std::function<std::span<const size_t>(size_t chunk)>;

/// Decides what a free slot does next. It has no state of its own.
///
/// A draft follows the one before it in its strand, and needs the summaries up to its own, which the proofreader keeps
/// a little ahead. With one translator all goes in reading order. With more, a draft waits for those whose phrases it
/// repeats, and a strand jumps the queue when it is long enough to be the last to end. In a serial mode one job is out
/// at a time.
class Scheduler {
 public:
  Scheduler(const WorkState& work, const Budget& budget, Capacity capacity = {}, QuotedChunks quoted_chunks = {});

  void set_capacity(Capacity capacity);

  /// With `first_chapter_only`, nothing past the first chapter that is unfinished.
  std::optional<Job> next(const std::set<Route>& routes, bool first_chapter_only = false) const;

  /// The next summary or fold, however far ahead of the drafts.
  std::optional<Job> next_to_read() const { return plan_reading().next; }

  /// Whether any job is out or still to come.
  bool has_work() const;

  /// Whether drafts will soon wait for it.
  bool is_pressing(const Job& job) const;

  /// Whether every strand that is still to be drafted has a translator.
  bool is_running_out() const;

 private:
  static constexpr size_t k_small_batch = 4;

  /// The summaries and folds that drafts are waiting for.
  struct Reading {
    std::optional<Job> next;
    size_t frontier;  ///< chunks before this one have all that they need
  };

  /// What is left of a strand's draft.
  struct Chain {
    size_t next;  ///< chunk
    double length;
    bool is_critical = false;
  };

  std::vector<Chain> chains() const;
  std::optional<size_t> next_draft(const std::vector<Chain>& chains,
                                   const std::function<bool(size_t)>& can_start) const;
  std::optional<size_t> next_of_a_chain(const std::vector<Chain>& chains,
                                        const std::function<bool(size_t)>& can_go) const;
  std::optional<Job> spare_correction() const;
  size_t count_drafts_out() const;
  std::vector<size_t> waiting_drafts() const;
  bool is_batched() const { return m_capacity.translators >= k_small_batch; }
  bool has_room_to_read() const;
  size_t most_drafts_at_once() const;
  bool is_wanted_soon(const Job& summary, const std::vector<Chain>& chains) const;
  bool awaits_phrases(size_t index, bool only_if_under_way) const;
  size_t end_of_opening() const;
  size_t end_of_unfinished_chapter() const;
  size_t end_of_reading() const;
  Reading plan_reading() const;
  std::optional<Job> next_serial() const;
  const Segment& leader_of(size_t index) const;
  Job text_job(size_t index) const;
  Job summary_job(size_t index) const;

  const WorkState& m_work;
  const Budget& m_budget;
  Capacity m_capacity;
  QuotedChunks m_quoted_chunks;
  size_t m_most_drafts;  ///< out at a time
  std::vector<bool> m_starts_strand;
};

}  // namespace tomeglot
