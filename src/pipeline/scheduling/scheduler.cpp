#include "pipeline/scheduling/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "pipeline/scheduling/strands.hpp"

namespace tomeglot {
namespace {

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

Scheduler::Scheduler(const WorkState& work, const Budget& budget, Capacity capacity, QuotedChunks quoted_chunks)
    : m_work(work),
      m_budget(budget),
      m_capacity(capacity),
      m_quoted_chunks(std::move(quoted_chunks)),
      m_most_drafts(most_drafts_at_once()),
      m_starts_strand(find_strands(work, m_most_drafts)) {}

void Scheduler::set_capacity(Capacity capacity) {
  if (std::exchange(m_capacity, capacity) != capacity) {
    m_most_drafts = most_drafts_at_once();
    m_starts_strand = find_strands(m_work, m_most_drafts);
  }
}

/// If a short book were drafted all at once, the proofreader could only start when the translator is done.
size_t Scheduler::most_drafts_at_once() const {
  constexpr size_t k_fewest_rounds = 3;
  const PipelineOptions& options = m_work.options();
  if (m_capacity.servers_apart == 0 || !options.runs(Stage::review)) {
    return m_capacity.translators;
  }
  const auto is_selected = [&](const Chunk& chunk) { return options.chapters.contains(chunk.chapter); };
  const size_t each = std::ranges::count_if(m_work.chunks(), is_selected) / k_fewest_rounds / m_capacity.servers_apart;
  // A step of 6 to 11 tokens gains little over one of 5, and on Pascal it loses.
  const bool is_worth_more = each > 5 && each * (m_capacity.speculates ? 2 : 1) >= 12;
  return std::min(m_capacity.translators, (is_worth_more ? each : 5) * m_capacity.servers_apart);
}

/// Requests that start together end together, and the first drafts should not wait for a whole batch of summaries.
bool Scheduler::has_room_to_read() const {
  size_t read = 0;
  size_t being_read = 0;
  for (size_t index = 0; index < m_work.size(); ++index) {
    read += m_work.chunk(index).summary ? 1 : 0;
    being_read += !m_work.chunk(index).summary && m_work.tally(index).busy ? 1 : 0;
  }
  return m_capacity.servers_apart == 0 || being_read < k_small_batch * m_capacity.servers_apart + read / 4;
}

std::optional<Job> Scheduler::next(const std::set<Route>& routes, bool first_chapter_only) const {
  const size_t end = first_chapter_only ? end_of_unfinished_chapter() : end_of_opening();
  const auto if_served = [&](std::optional<Job> job) {
    return job && routes.contains(job->route) && job->chunk < end ? std::move(job) : std::nullopt;
  };
  if (m_work.options().is_serial()) {
    return if_served(next_serial());
  }

  const Reading reading = plan_reading();
  const std::vector<Chain> drafts = chains();
  std::optional<Job> read = has_room_to_read() ? if_served(reading.next) : std::nullopt;
  if (read && is_wanted_soon(*read, drafts)) {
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
  const auto can_start = [&](size_t index) { return index < reading.frontier && can_go(index); };
  if (const auto draft = count_drafts_out() < m_most_drafts ? next_draft(drafts, can_start) : std::nullopt) {
    return text_job(*draft);
  }
  return read ? read : if_served(spare_correction());
}

/// The translators decide when the book ends, so while drafts are waiting, an idle proofreader corrects for them.
std::optional<Job> Scheduler::spare_correction() const {
  const PipelineOptions& options = m_work.options();
  if (!is_batched() || m_capacity.swaps_models || options.send_back_share >= 1 || waiting_drafts().empty()) {
    return std::nullopt;
  }
  for (size_t index = 0; index < m_work.size(); ++index) {
    if (m_work.tally(index).next == step_of(Stage::correct) && !m_work.tally(index).busy) {
      Job job = text_job(index);
      job.route = options.row(Stage::correct)->route();
      return job;
    }
  }
  return std::nullopt;
}

size_t Scheduler::count_drafts_out() const {
  size_t count = 0;
  for (size_t index = 0; index < m_work.size(); ++index) {
    const bool is_being_read = m_work.options().runs(Stage::summary) && !m_work.chunk(index).summary;
    count += m_work.tally(index).is_drafting() && m_work.tally(index).busy && !is_being_read ? 1 : 0;
  }
  return count;
}

std::vector<size_t> Scheduler::waiting_drafts() const {
  std::vector<size_t> waiting;
  for (size_t index = 0; index < m_work.size(); ++index) {
    if (m_work.tally(index).is_drafting() && !m_work.tally(index).busy) {
      waiting.push_back(index);
    }
  }
  return waiting;
}

/// Several translators may pass a strand or two each.
bool Scheduler::is_wanted_soon(const Job& summary, const std::vector<Chain>& chains) const {
  constexpr size_t k_chunks_read_ahead = 3;
  const size_t farthest = m_capacity.translators > 1 ? 3 * m_capacity.translators : 1;
  return m_capacity.swaps_models || (m_capacity.translators > 1 && chains.size() <= farthest) ||
         (!chains.empty() && summary.chunk <= chains[farthest - 1].next + k_chunks_read_ahead);
}

/// A slot that has nothing else to do waits only for a draft that is under way, so such waits do not add up.
bool Scheduler::awaits_phrases(size_t index, bool only_if_under_way) const {
  return m_capacity.translators > 1 && m_quoted_chunks &&
         std::ranges::any_of(m_quoted_chunks(index), [&](size_t quoted) {
           const WorkState::Tally& tally = m_work.tally(quoted);
           return tally.is_drafting() && tally.draft_length == 0 && (tally.busy || !only_if_under_way);
         });
}

/// For a reader, the book's first real chapter is finished by itself, as a request is fastest when it is alone.
size_t Scheduler::end_of_opening() const {
  constexpr double k_more_than_front_matter = 3000;
  double length = 0;
  bool unfinished = false;
  for (size_t end = 1; end < m_work.size() && m_capacity.in_reading_order && m_capacity.translators > 1; ++end) {
    length += m_work.tally(end - 1).source_length;
    unfinished = unfinished || m_work.tally(end - 1).next < Step::done;
    if (m_work.chunk(end).chapter != m_work.chunk(end - 1).chapter &&
        std::exchange(length, 0) >= k_more_than_front_matter) {
      return unfinished ? end : m_work.size();
    }
  }
  return m_work.size();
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
  bool is_new_strand = false;
  for (size_t index = 0; index < m_work.size(); ++index) {
    is_new_strand = is_new_strand || m_starts_strand[index];
    if (const WorkState::Tally& tally = m_work.tally(index); tally.is_drafting()) {
      if (std::exchange(is_new_strand, false)) {
        chains.push_back({index, 0});
      }
      chains.back().length += tally.source_length;
      total += tally.source_length;
    }
  }
  const auto translators = static_cast<double>(m_most_drafts);
  for (Chain& chain : chains) {
    chain.is_critical = translators > 1 && chain.length >= k_critical_share * total / translators;
  }
  return chains;
}

std::optional<size_t> Scheduler::next_draft(const std::vector<Chain>& chains,
                                            const std::function<bool(size_t)>& can_start) const {
  for (const bool would_idle : {false, true}) {
    const auto is_ready = [&](size_t index) { return can_start(index) && !awaits_phrases(index, would_idle); };
    if (const auto head = next_of_a_chain(chains, is_ready)) {
      return head;
    }
  }
  // The last drafts of a book all go at once, rather than leave a batch with gaps for as long again.
  std::vector<size_t> waiting = waiting_drafts();
  if (!is_batched() || waiting.size() > m_most_drafts) {
    return std::nullopt;
  }
  std::erase_if(waiting, [&](size_t index) { return !can_start(index) || awaits_phrases(index, true); });
  const auto longest =
      std::ranges::max_element(waiting, {}, [&](size_t index) { return m_work.tally(index).source_length; });
  return longest != waiting.end() ? std::optional(*longest) : std::nullopt;
}

std::optional<size_t> Scheduler::next_of_a_chain(const std::vector<Chain>& chains,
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
      need(index, m_starts_strand[index] || m_work.chunk(index - 1).summary);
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
  const bool is_rewrite = job.route.stage == Stage::correct;
  const auto most = static_cast<double>(is_rewrite ? m_budget.largest_rewrite() : m_budget.chunk_tokens);
  double tokens = 0;
  for (size_t at = 0; at < segments.size(); ++at) {
    const Segment& segment = segments[at];
    if (is_due(segment) && segment.tries == leader.tries && segment.batch == leader.batch &&
        job_for(segment, step, options).route == job.route) {
      // The chunk may have been cut for a larger context than today's.
      tokens += m_budget.source_tokens(segment.source);
      if (!job.segments.empty() && tokens > 1.1 * most) {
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
