#pragma once

#include "pipeline/options.hpp"

// A stage that fails on every try is passed over, so that the book gets written. It leaves a finding, which keeps the
// stage from being counted and sends the next run back to it:
//
//     stage-failed --a new run--> stage-retried --the stage succeeds--> nothing
//
// Setting the segment's step back was rejected: each run would then do the later stages again, even if the one that
// failed only fails again. The finding's message names the stage, as it does in projects of earlier releases.
namespace tomeglot {

class Store;

struct StageFailure {
  Stage stage;
  std::string cause;
  bool is_fold = false;  ///< the summary of the whole book so far, and not of a chunk

  Finding finding() const;
};

/// Of a finding that is `stage_failed` or `stage_retried`, unless it is about a redone draft.
std::optional<StageFailure> read_failure(const Finding& finding);

/// Whether it is the finding of a stage that this run is to try again.
bool is_retry_of(const Finding& finding, Stage stage);

/// Whether any summary of the chunk is to be tried again.
bool retries_summary(const Chunk& chunk);

void forget_failure(Segment& segment, Stage stage, bool is_fold = false);

/// What an amendment's finding becomes if the server never answered.
Finding unanswered_amendment(const Finding& amendment, std::string_view cause);

/// The cause, if the finding is such a one.
std::optional<std::string> read_unanswered_amendment(const Finding& finding);

/// Marks for another round what earlier runs gave up on, in the stages and chapters that this run has.
void reopen_failures(Store& store, std::span<Chunk> chunks, const PipelineOptions& options);

}  // namespace tomeglot
