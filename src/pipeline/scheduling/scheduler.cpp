#include "pipeline/scheduling/scheduler.hpp"

#include <algorithm>

namespace tomeglot {
namespace {

constexpr size_t k_chunks_read_ahead = 3;

Job job_for(const Segment& segment, Step step, const PipelineOptions& options) {
  if (step == Step::amend) {
    return {&k_amendment_task, k_amending};
  }
  const StageRow& row = *options.row(step < Step::drafted ? Stage::draft : stage_of(step));
  if (step == Step::draft && segment.tries >= options.tries && options.has_second_model) {
    return {row.task, k_fallback};
  }
  return {step == Step::redraft ? &k_redraft_task : row.task, segment.sent_back ? row.main_route() : row.route()};
}

}  // namespace

std::optional<Job> Scheduler::next(const std::set<Route>& routes, bool first_chapter_only) const {
  const size_t end = first_chapter_only ? end_of_unfinished_chapter() : m_work.size();
  const auto if_served = [&](std::optional<Job> job) {
    return job && routes.contains(job->route) && job->chunk < end ? std::move(job) : std::nullopt;
  };
  if (m_work.options().is_serial()) {
    return if_served(next_serial());
  }

  const Reading reading = plan_reading();
  const std::vector<Chain> drafts = chains();
  std::optional<Job> read = if_served(reading.next);
  if (read && (m_capacity.translators > 1 || m_capacity.swaps_models ||
               (!drafts.empty() && read->chunk <= drafts.front().next + k_chunks_read_ahead))) {
    return read;
  }
  const auto can_go = [&](size_t index) {
    const WorkState::Tally& tally = m_work.tally(index);
    return index < end && !tally.busy && routes.contains(job_for(leader_of(index), tally.next, m_work.options()).route);
  };
  // What follows a draft is short, and frees the chunk for the other role.
  for (size_t index = 0; index < end; ++index) {
    if (const WorkState::Tally& tally = m_work.tally(index);
        !tally.is_drafting() && tally.next < Step::done && can_go(index)) {
      return text_job(index);
    }
  }
  const auto draft = next_draft(drafts, [&](size_t index) { return index < reading.frontier && can_go(index); });
  return draft ? text_job(*draft) : read;
}

bool Scheduler::is_pressing(const Job& job) const {
  return job.route.stage == Stage::summary || std::ranges::any_of(chains(), [&](const Chain& chain) {
           return chain.next == job.chunk && chain.is_critical && chain.length > m_work.tally(job.chunk).source_length;
         });
}

bool Scheduler::is_running_out() const {
  return !m_work.options().is_serial() && !m_capacity.swaps_models && chains().size() <= m_capacity.translators;
}

/// In reading order. Those near the end of the book are all critical, so that the translators finish together.
std::vector<Scheduler::Chain> Scheduler::chains() const {
  constexpr double k_critical_share = 0.25;  // of what each translator has left to do
  std::vector<Chain> chains;
  double total = 0;
  for (size_t index = 0; index < m_work.size(); ++index) {
    if (const WorkState::Tally& tally = m_work.tally(index); tally.is_drafting()) {
      if (chains.empty() || m_work.chunk(chains.back().next).chapter != m_work.chunk(index).chapter) {
        chains.push_back({index, 0});
      }
      chains.back().length += tally.source_length;
      total += tally.source_length;
    }
  }
  const auto translators = static_cast<double>(m_capacity.translators);
  for (Chain& chain : chains) {
    chain.is_critical = translators > 1 && chain.length >= k_critical_share * total / translators;
  }
  return chains;
}

std::optional<size_t> Scheduler::next_draft(const std::vector<Chain>& chains,
                                            const std::function<bool(size_t)>& can_go) const {
  // One translator never passes a chapter, so that each draft sees all the earlier ones, unless that costs a swap.
  const bool may_pass = m_capacity.translators > 1 || m_capacity.swaps_models;
  const Chain* best = nullptr;
  for (const Chain& chain : std::span(chains).first(may_pass || chains.empty() ? chains.size() : 1)) {
    if ((best == nullptr || (chain.is_critical && chain.length > best->length)) && can_go(chain.next)) {
      best = &chain;
    }
  }
  return best != nullptr ? std::optional(best->next) : std::nullopt;
}

bool Scheduler::has_work() const {
  for (size_t index = 0; index < m_work.size(); ++index) {
    if (m_work.tally(index).busy || m_work.tally(index).next < Step::done) {
      return true;
    }
  }
  return (m_work.options().is_serial() ? next_serial() : plan_reading().next).has_value();
}

size_t Scheduler::end_of_unfinished_chapter() const {
  bool unfinished = false;
  for (size_t index = 1; index < m_work.size(); ++index) {
    unfinished = unfinished || m_work.tally(index - 1).next < Step::done;
    if (unfinished && m_work.chunk(index).chapter != m_work.chunk(index - 1).chapter) {
      return index;
    }
  }
  return m_work.size();
}

/// Nothing is read past the last draft, but for what has failed. A fold is made only for a chunk that follows it.
size_t Scheduler::end_of_reading() const {
  for (size_t end = m_work.options().runs(Stage::summary) ? m_work.size() : 0; end > 0; --end) {
    if (const WorkState::Tally& last = m_work.tally(end - 1); last.is_drafting() || last.retries_summary) {
      return last.retries_summary ? std::min(end + 1, m_work.size()) : end;
    }
  }
  return 0;
}

Scheduler::Reading Scheduler::plan_reading() const {
  Reading reading{.frontier = m_work.size()};
  const size_t end = end_of_reading();
  const auto need = [&](size_t index, bool can_start, std::optional<int> folds_to = {}) {
    reading.frontier = std::min(reading.frontier, folds_to > 0 ? index + 1 : index);
    if (can_start && !reading.next && !m_work.tally(index).busy) {
      reading.next = summary_job(index);
      reading.next->task = folds_to ? &k_fold_task : reading.next->task;
      reading.next->folds_to = folds_to.value_or(0);
    }
  };

  if (end > 0 && m_work.options().has_prequel && !m_work.book_summaries().contains(0)) {
    need(0, true, 0);
  }
  bool dozen_is_read = true;
  for (size_t index = 0; index < end; ++index) {
    const Chunk& chunk = m_work.chunk(index);
    if (!chunk.summary && m_work.options().chapters.contains(chunk.chapter)) {
      need(index, index == 0 || m_work.chunk(index - 1).chapter != chunk.chapter || m_work.chunk(index - 1).summary);
    }
    dozen_is_read = dozen_is_read && chunk.summary;
    if (index + 1 < end && fold_end(m_work.chunk(index + 1).chapter) != fold_end(chunk.chapter)) {
      if (dozen_is_read && !m_work.book_summaries().contains(fold_end(chunk.chapter))) {
        need(index, reading.frontier > index, fold_end(chunk.chapter));
      }
      dozen_is_read = true;
    }
  }
  return reading;
}

std::optional<Job> Scheduler::next_serial() const {
  const PipelineOptions& options = m_work.options();
  for (size_t index = 0; index < m_work.size(); ++index) {
    const WorkState::Tally& tally = m_work.tally(index);
    const Chunk& chunk = m_work.chunk(index);
    if (tally.busy) {
      return std::nullopt;
    }
    if (tally.next < Step::done) {
      return text_job(index);
    }
    if (options.runs(Stage::summary) && options.chapters.contains(chunk.chapter) && !chunk.summary) {
      return summary_job(index);
    }
  }
  return std::nullopt;
}

/// The first segment at the chunk's earliest step.
const Segment& Scheduler::leader_of(size_t index) const {
  return *std::ranges::find(m_work.chunk(index).segments, m_work.tally(index).next,
                            [&](const Segment& segment) { return next_step(segment, m_work.options()); });
}

/// The leader, with the segments that are in the same state.
Job Scheduler::text_job(size_t index) const {
  const PipelineOptions& options = m_work.options();
  const std::vector<Segment>& segments = m_work.chunk(index).segments;
  const Step step = m_work.tally(index).next;
  const auto is_due = [&](const Segment& segment) { return next_step(segment, options) == step; };
  const Segment& leader = leader_of(index);

  Job job = job_for(leader, step, options);
  job.chunk = index;
  job.tries = leader.tries;
  job.is_retry = leader.tries > 0 || leader.batch > 0;
  double tokens = 0;
  for (size_t at = 0; at < segments.size(); ++at) {
    const Segment& segment = segments[at];
    if (is_due(segment) && segment.tries == leader.tries && segment.batch == leader.batch &&
        job_for(segment, step, options).route == job.route) {
      // The chunk may have been cut for a larger context than today's.
      tokens += m_budget.source_tokens(segment.source);
      if (!job.segments.empty() && tokens > 1.1 * static_cast<double>(m_budget.chunk_tokens)) {
        break;
      }
      job.segments.push_back(at);
    }
  }
  return job;
}

Job Scheduler::summary_job(size_t index) const {
  const StageRow& row = *m_work.options().row(Stage::summary);
  const int tries = m_work.chunk(index).summary_tries;
  return {row.task, row.route(), index, {}, tries, tries > 0};
}

}  // namespace tomeglot
