#include "pipeline/scheduling/work_state.hpp"

#include <algorithm>
#include <cmath>

#include "book/tags.hpp"
#include "pipeline/failures.hpp"

namespace tomeglot {
namespace {

// Below this, a good translation's length varies too much to be judged to within 10%.
constexpr double k_shortest_block = 4000;

double length_of(std::string_view tagged) {
  return static_cast<double>(plain_length(tagged));
}

/// Roughly how long the steps from this one on take.
double effort_from(Step step, const PipelineOptions& options) {
  return sum_of(row_of(options.mode).stages, [&](const StageRow& row) {
    return step <= step_of(row.stage) && !options.switched_off.contains(row.stage) ? row.effort : 0;
  });
}

}  // namespace

void advance(Segment& segment, Step step) {
  segment.step = step;
  segment.tries = 0;
  segment.batch = 0;
}

void halve(Chunk& chunk, const std::vector<size_t>& segments) {
  const int unused = std::ranges::max_element(chunk.segments, {}, &Segment::batch)->batch + 1;
  const double total = sum_of(segments, [&](size_t index) { return length_of(chunk.segments[index].source); });
  double passed = 0;
  for (const size_t index : segments) {
    const double length = length_of(chunk.segments[index].source);
    const bool in_first = index == segments.front() || (index != segments.back() && passed + length / 2 < total / 2);
    chunk.segments[index].batch = in_first ? unused : unused + 1;
    passed += length;
  }
}

Step next_step(const Segment& segment, const PipelineOptions& options) {
  Step step = segment.step;
  if (step < Step::drafted && !options.runs(Stage::draft)) {
    step = segment.text.empty() ? Step::done : Step::drafted;
  }
  if (step > Step::amend && options.amends() && std::ranges::any_of(segment.findings, is_amendment)) {
    return Step::amend;
  }
  for (; step >= Step::drafted && step < Step::done; step = step_after(step)) {
    if (const StageRow* row = options.row(stage_of(step)); row != nullptr && row->is_needed(segment)) {
      break;
    }
  }
  for (const Finding& finding : segment.findings) {
    const auto retried = finding.kind == FindingKind::stage_retried ? read_failure(finding) : std::nullopt;
    if (retried && retried->stage > Stage::draft && options.runs(retried->stage)) {
      step = std::min(step, step_of(retried->stage));
    }
  }
  return step;
}

WorkState::WorkState(std::vector<Chunk> chunks, std::map<int, std::string> book_summaries,
                     const PipelineOptions& options)
    : m_chunks(std::move(chunks)),
      m_tallies(m_chunks.size()),
      m_book_summaries(std::move(book_summaries)),
      m_options(options) {
  for (size_t index = 0; index < size(); ++index) {
    Chunk& chunk = m_chunks[index];
    if (options.runs(Stage::draft) && std::ranges::count(chunk.segments, Step::failed, &Segment::step) > 0) {
      ++chunk.round;
      for (Segment& segment : chunk.segments) {
        if (segment.step == Step::failed) {
          advance(segment, Step::draft);
        }
      }
    }
    count(index);
  }
  for (size_t index = 0; index < size(); ++index) {
    settle(index);
  }
}

void WorkState::settle(size_t index) {
  measure(index);
  count(index);
  send_back(index);
}

std::optional<double> WorkState::length_ratio(size_t index) const {
  // The pair's figure counts as one block of the book.
  double source = m_options.length_ratio ? k_shortest_block : 0;
  double target = source * m_options.length_ratio.value_or(0);
  for (size_t earlier = 0; earlier < index; ++earlier) {
    source += m_tallies[earlier].drafted_source_length;
    target += m_tallies[earlier].draft_length;
  }
  return source >= k_shortest_block ? std::optional(target / source) : std::nullopt;
}

double WorkState::share_done() const {
  const double work = sum_of(m_tallies, &Tally::work);
  return work > 0 ? 1 - sum_of(m_tallies, &Tally::work_left) / work : 1;
}

double WorkState::share_of_book() const {
  const double length = sum_of(m_tallies, &Tally::source_length);
  const double done = sum_of(m_tallies, [](const Tally& tally) { return tally.work - tally.work_left; });
  return done > 0 ? done / (length * effort_from(Step::draft, m_options)) : 0;
}

/// Once a chunk is drafted, a block of the wrong length is split in half to be redone.
void WorkState::measure(size_t index) {
  Chunk& chunk = m_chunks[index];
  if (std::ranges::count(chunk.segments, Step::draft, &Segment::step) > 0) {
    return;
  }
  std::vector<size_t> block;
  double source = 0;
  double draft = 0;
  for (size_t at = 0; at < chunk.segments.size(); ++at) {
    if (const Segment& segment = chunk.segments[at]; segment.step == Step::measure) {
      block.push_back(at);
      source += length_of(segment.source);
      draft += length_of(segment.draft);
    }
  }
  const double expected = block.empty() ? 0 : source * length_ratio(index).value_or(0);
  const bool is_off = expected > 0 && std::max(source, expected) >= k_shortest_block &&
                      std::abs(draft / expected - 1) > m_options.length_tolerance;
  for (const size_t at : block) {
    advance(chunk.segments[at], is_off ? Step::redraft : Step::drafted);
  }
  if (is_off) {
    halve(chunk, block);
  }
}

/// The translator corrects its own work up to a share of each chapter, first come, first served. A share of the whole
/// book would make the choice depend on the order in which chapters finish.
void WorkState::send_back(size_t index) {
  const std::span<const StageRow> rows = row_of(m_options.mode).stages;
  const auto row = std::ranges::find_if(rows, &StageRow::sends_back);
  if (row == rows.end() || m_tallies[index].next > step_of(row->stage)) {
    return;
  }
  double allowance = 0;
  for (size_t other = 0; other < size(); ++other) {
    if (m_chunks[other].chapter == m_chunks[index].chapter) {
      allowance += m_tallies[other].source_length * m_options.send_back_share - m_tallies[other].sent_back_length;
    }
  }
  for (Segment& segment : m_chunks[index].segments) {
    if (segment.sent_back || next_step(segment, m_options) != step_of(row->stage)) {
      continue;
    }
    if (const double length = length_of(segment.source); length <= allowance) {
      segment.sent_back = true;
      allowance -= length;
      m_tallies[index].sent_back_length += length;
    }
  }
}

void WorkState::count(size_t index) {
  const bool selected = m_options.chapters.contains(m_chunks[index].chapter);
  Tally tally{.retries_summary = selected && retries_summary(m_chunks[index]), .busy = m_tallies[index].busy};
  for (const Segment& segment : m_chunks[index].segments) {
    const double length = length_of(segment.source);
    tally.source_length += length;
    tally.drafted_source_length += segment.draft.empty() ? 0 : length;
    tally.draft_length += length_of(segment.draft);
    tally.sent_back_length += segment.sent_back ? length : 0;
    if (selected) {
      const Step step = next_step(segment, m_options);
      tally.next = std::min(tally.next, step);
      tally.work += length * effort_from(Step::draft, m_options);
      tally.work_left += length * effort_from(step, m_options);
    }
  }
  m_tallies[index] = tally;
}

}  // namespace tomeglot
