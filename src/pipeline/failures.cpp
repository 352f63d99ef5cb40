#include "pipeline/failures.hpp"

#include <algorithm>

#include "pipeline/scheduling/scheduler.hpp"
#include "store/store.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_unanswered = " (the request failed: ";

/// Where the cause starts, with its bracket. Earlier releases gave the server's words alone.
size_t start_of_unanswered(const Finding& finding) {
  return finding.kind == FindingKind::agreement
             ? std::min(finding.message.find(k_unanswered), finding.message.find(" (HTTP "))
             : std::string::npos;
}

Finding as_amendment(const Finding& unanswered) {
  const std::string wish = unanswered.message.substr(0, start_of_unanswered(unanswered));
  const bool is_about_gender = contains_any(wish, {"every word that refers to", "a gender has changed"});
  return {is_about_gender ? FindingKind::regendered : FindingKind::renamed, wish};
}

/// The last chapter of the fold that belongs to a chunk.
int fold_of(std::span<const Chunk> chunks, size_t index) {
  const int end = fold_end(chunks[index].chapter);
  return index > 0 || (chunks.size() > 1 && chunks[1].chapter > end) ? end : 0;
}

/// A summary that failed has left a makeshift in its place.
void drop_stand_ins(Store& store, std::span<Chunk> chunks, size_t index) {
  for (const Segment& segment : chunks[index].segments) {
    for (const Finding& finding : segment.findings) {
      if (!is_retry_of(finding, Stage::summary)) {
        continue;
      }
      if (read_failure(finding)->is_fold) {
        store.forget_book_summary(fold_of(chunks, index));
      } else {
        chunks[index].summary.reset();
      }
    }
  }
}

/// Returns whether any has changed.
bool reopen_findings(Segment& segment, const PipelineOptions& options) {
  const std::vector<Finding> before = segment.findings;
  // The notes that a correction failed to take up may have been settled since.
  if (options.runs(Stage::correct) && !options.row(Stage::correct)->is_needed(segment)) {
    forget_failure(segment, Stage::correct);
  }
  for (Finding& finding : segment.findings) {
    if (const auto failure = read_failure(finding); failure && options.runs(failure->stage)) {
      finding.kind = FindingKind::stage_retried;
    } else if (read_unanswered_amendment(finding) && options.amends()) {
      finding = as_amendment(finding);
    }
  }
  return segment.findings != before;
}

}  // namespace

Finding StageFailure::finding() const {
  return {FindingKind::stage_failed,
          fmt::format("the {} stage failed here{}: {}", k_stages[stage], is_fold ? ", on the book so far" : "", cause)};
}

std::optional<StageFailure> read_failure(const Finding& finding) {
  if (finding.row().finder != Finder::stage) {
    return std::nullopt;
  }
  for (const Stage stage : k_stages.values()) {
    for (const bool is_fold : {false, true}) {
      const std::string start = StageFailure{stage, "", is_fold}.finding().message;
      if (finding.message.starts_with(start)) {
        return StageFailure{stage, finding.message.substr(start.size()), is_fold};
      }
    }
  }
  return std::nullopt;
}

bool is_retry_of(const Finding& finding, Stage stage) {
  const auto failure = finding.kind == FindingKind::stage_retried ? read_failure(finding) : std::nullopt;
  return failure && failure->stage == stage;
}

bool retries_summary(const Chunk& chunk) {
  return std::ranges::any_of(chunk.segments, [](const Segment& segment) {
    return std::ranges::any_of(segment.findings, [](const Finding& each) { return is_retry_of(each, Stage::summary); });
  });
}

void forget_failure(Segment& segment, Stage stage, bool is_fold) {
  std::erase_if(segment.findings, [&](const Finding& finding) {
    const auto failure = read_failure(finding);
    return failure && failure->stage == stage && failure->is_fold == is_fold;
  });
}

Finding unanswered_amendment(const Finding& amendment, std::string_view cause) {
  return {FindingKind::agreement, fmt::format("{}{}{})", amendment.message, k_unanswered, cause)};
}

std::optional<std::string> read_unanswered_amendment(const Finding& finding) {
  const size_t start = start_of_unanswered(finding);
  if (start == std::string::npos) {
    return std::nullopt;
  }
  std::string_view cause = std::string_view(finding.message).substr(start);
  cause.remove_prefix(cause.starts_with(k_unanswered) ? k_unanswered.size() : 2);
  return std::string(cause.substr(0, cause.size() - 1));
}

void reopen_failures(Store& store, std::span<Chunk> chunks, const PipelineOptions& options) {
  std::vector<size_t> reopened;
  for (size_t index = 0; index < chunks.size(); ++index) {
    bool has_changed = false;
    for (Segment& segment : chunks[index].segments) {
      has_changed =
          (options.chapters.contains(chunks[index].chapter) && reopen_findings(segment, options)) || has_changed;
    }
    if (has_changed) {
      reopened.push_back(index);
    }
  }
  if (reopened.empty()) {
    return;
  }
  store.transaction([&] {
    for (const size_t index : reopened) {
      drop_stand_ins(store, chunks, index);
      ++chunks[index].round;  // or the same request would get the same reply
      store.save_chunk(chunks[index]);
    }
  });
}

}  // namespace tomeglot
