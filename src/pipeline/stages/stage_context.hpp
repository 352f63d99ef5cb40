#pragma once

#include "pipeline/checker.hpp"
#include "pipeline/prompting/prompts.hpp"
#include "pipeline/prompting/story_memory.hpp"
#include "pipeline/scheduling/scheduler.hpp"

namespace tomeglot {

/// What stays the same through the run of one book.
struct BookSetup {
  const PipelineOptions& options;
  const LanguagePair& languages;
  const Glossary& glossary;
  const Prompts& prompts;
  Budget budget;
};

/// What a stage wants of a model.
struct Question {
  std::string prompt;  ///< the name of a pair of files in `prompts/`
  PromptValues values;
  std::string schema;
  std::string grammar;
  double reply_tokens = 0;
};

/// One job as a stage sees it: it reads the work state to make its question, and changes its chunk with the answer.
class StageContext {
 public:
  StageContext(const BookSetup& setup, WorkState& work, StoryMemory& memory, Job job, std::string model);

  const BookSetup& setup() const { return m_setup; }
  const PipelineOptions& options() const { return m_setup.options; }
  WorkState& work() const { return m_work; }
  StoryMemory& memory() const { return m_memory; }
  Moment moment() const { return m_memory.moment_of(m_job.chunk); }
  const Character& narrator() const { return m_narrator; }
  const Checker& checker() const { return m_checker; }
  const Job& job() const { return m_job; }
  Chunk& chunk() const { return m_work.chunk(m_job.chunk); }
  const std::string& model() const { return m_model; }
  void set_model(std::string model) { m_model = std::move(model); }
  std::optional<double> length_ratio() const { return m_checker.length_ratio; }

  /// Of the job's segments.
  size_t size() const { return m_job.segments.size(); }
  Segment& segment(size_t index) const { return chunk().segments[m_job.segments[index]]; }
  std::vector<std::string> collect(std::string Segment::* field) const;
  double source_tokens() const;

  Sample sample(const Segment& segment, std::string_view translation) const;

  /// Makes `text` the segment's translation, and checks it.
  void revise(Segment& segment, std::string text, const std::string& reason);

  /// The same, unless it changes nothing or makes a check worse.
  bool improve(Segment& segment, std::string_view text, const std::string& reason);

  /// The first complaint is recorded with the request.
  void complain(const std::string& problem) { m_problem = m_problem.empty() ? problem : m_problem; }

  /// Halves the job if that can mend the failure. It spends no try.
  bool halve_if_too_large(const Failure& failure);

  /// Moves the segment past this job's stage, which is one after the draft.
  void finish(Segment& segment) const;

  /// Such a stage may be tried again after the later ones have run. If it then has news for them, they run again too.
  void reopen_later_stages(Segment& segment) const;

  /// Spends a try of such a stage, which the translation can do without. After the last, the segment goes on.
  void spend_try(Segment& segment, const std::string& problem);

  /// The same for every segment, unless the job can be halved.
  void fail(const Failure& failure);

  const std::string& problem() const { return m_problem; }

  /// Why each changed unit changed.
  const std::map<UnitId, std::string>& changes() const { return m_changes; }

 private:
  const BookSetup& m_setup;
  WorkState& m_work;
  StoryMemory& m_memory;
  Job m_job;
  std::string m_model;
  Character m_narrator;
  Checker m_checker;
  std::string m_problem;
  std::map<UnitId, std::string> m_changes;
};

/// Whether the prompt or the reply did not fit.
bool is_too_large(const Failure& failure);

}  // namespace tomeglot
