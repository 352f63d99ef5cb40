#include "pipeline/stages/stage_context.hpp"

#include <algorithm>

#include "book/tag_repair.hpp"
#include "pipeline/failures.hpp"
#include "pipeline/replies/cleaning.hpp"

namespace tomeglot {

bool is_too_large(const Failure& failure) {
  return failure.kind == Failure::Kind::too_long || failure.kind == Failure::Kind::cut_off;
}

StageContext::StageContext(const BookSetup& setup, WorkState& work, StoryMemory& memory, Job job, std::string model)
    : m_setup(setup),
      m_work(work),
      m_memory(memory),
      m_job(std::move(job)),
      m_model(std::move(model)),
      m_narrator(memory.cast().narrator(moment())),
      m_checker(checker_at(m_job.chunk, m_narrator, work, setup.languages, setup.glossary)) {}

std::vector<std::string> StageContext::collect(std::string Segment::* field) const {
  return transformed(m_job.segments, [&](size_t index) { return chunk().segments[index].*field; });
}

double StageContext::source_tokens() const {
  return sum_of(m_job.segments, [&](size_t at) { return m_setup.budget.source_tokens(chunk().segments[at].source); });
}

Sample StageContext::sample(const Segment& segment, std::string_view translation) const {
  return m_checker.sample(segment.source, translation);
}

void StageContext::revise(Segment& segment, std::string text, const std::string& reason) {
  segment.text = std::move(text);
  m_checker.check(segment);
  if (m_job.route.stage > Stage::draft && m_job.task != &k_amendment_task) {
    reopen_later_stages(segment);
  }
  std::string& reasons = m_changes[segment.unit];
  reasons += (reasons.empty() || reason.empty() ? "" : "; ") + reason;
}

bool StageContext::improve(Segment& segment, std::string_view text, const std::string& reason) {
  RepairedText repaired = repair_tags(segment.source, clean_reply(text, segment.source, segment.text));
  const RepairedText present = repair_tags(segment.source, segment.text);
  if (repaired.text == present.text || (!repaired.guesses.empty() && repaired.guesses != present.guesses)) {
    return false;
  }
  const Sample proposed = sample(segment, repaired.text);
  const std::vector<Finding> doubts = find_doubts(proposed);
  const std::vector<Finding> present_doubts = find_doubts(sample(segment, segment.text));
  const auto has_grown = [&](const Finding& doubt) {
    return std::ranges::count(doubts, doubt.kind, &Finding::kind) >
           std::ranges::count(present_doubts, doubt.kind, &Finding::kind);
  };
  if (find_defect(proposed) || std::ranges::any_of(doubts, has_grown)) {
    return false;
  }
  revise(segment, std::move(repaired.text), reason);
  return true;
}

bool StageContext::halve_if_too_large(const Failure& failure) {
  complain(failure.message);
  if (!is_too_large(failure) || size() < 2) {
    return false;
  }
  halve(chunk(), m_job.segments);
  return true;
}

void StageContext::finish(Segment& segment) const {
  forget_failure(segment, m_job.route.stage);
  advance(segment, std::max(segment.step, step_after(step_of(m_job.route.stage))));
}

void StageContext::reopen_later_stages(Segment& segment) const {
  segment.step = std::min(segment.step, step_after(step_of(m_job.route.stage)));
}

void StageContext::spend_try(Segment& segment, const std::string& problem) {
  complain(problem);
  if (++segment.tries >= options().tries) {
    finish(segment);
    segment.findings.push_back(StageFailure{m_job.route.stage, problem}.finding());
  }
}

void StageContext::fail(const Failure& failure) {
  if (!halve_if_too_large(failure)) {
    for (size_t index = 0; index < size(); ++index) {
      spend_try(segment(index), failure.message);
    }
  }
}

}  // namespace tomeglot
