#pragma once

#include <map>
#include <span>

#include "pipeline/options.hpp"
#include "store/records.hpp"

namespace tomeglot {

/// Moves a segment on, with a clean slate.
void advance(Segment& segment, Step step);

/// Parts some segments of a chunk into two batches of like length.
void halve(Chunk& chunk, const std::vector<size_t>& segments);

/// The step that a segment takes next, passing over those that are switched off or have nothing to do.
/// A stage that is being tried again comes before any later one.
Step next_step(const Segment& segment, const PipelineOptions& options);

/// The work on one book, in memory. It does no input or output.
class WorkState {
 public:
  /// What has been worked out about a chunk, so that scheduling need not read its text.
  struct Tally {
    Step next = Step::done;  ///< the earliest among its segments; `done` if the chunk is not selected
    double source_length = 0;
    double drafted_source_length = 0;
    double draft_length = 0;
    double sent_back_length = 0;
    double work = 0;
    double work_left = 0;
    bool retries_summary = false;
    bool busy = false;

    bool is_drafting() const { return next < Step::amend; }
  };

  /// Segments that an earlier run gave up on get a new round of tries.
  WorkState(std::vector<Chunk> chunks, std::map<int, std::string> book_summaries, const PipelineOptions& options);

  const PipelineOptions& options() const { return m_options; }
  size_t size() const { return m_chunks.size(); }
  std::span<const Chunk> chunks() const { return m_chunks; }
  Chunk& chunk(size_t index) { return m_chunks[index]; }
  const Chunk& chunk(size_t index) const { return m_chunks[index]; }
  const Tally& tally(size_t index) const { return m_tallies[index]; }
  void set_busy(size_t index, bool busy) { m_tallies[index].busy = busy; }

  /// By the last chapter that they cover. That of chapter 0 covers the earlier volumes.
  std::map<int, std::string>& book_summaries() { return m_book_summaries; }
  const std::map<int, std::string>& book_summaries() const { return m_book_summaries; }

  /// Takes the steps that need no model. Call it after changing a chunk.
  void settle(size_t index);

  /// The length ratio to expect of a chunk: the pair's at first, then more and more that of the drafts before it.
  std::optional<double> length_ratio(size_t index) const;

  /// Of the work on the selected chapters, and the same against the work on all of them.
  double share_done() const;
  double share_of_book() const;

 private:
  void measure(size_t index);
  void send_back(size_t index);
  void count(size_t index);

  std::vector<Chunk> m_chunks;
  std::vector<Tally> m_tallies;
  std::map<int, std::string> m_book_summaries;
  const PipelineOptions& m_options;
};

}  // namespace tomeglot
