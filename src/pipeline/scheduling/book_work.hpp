#pragma once

#include "dispatch/work_source.hpp"
#include "pipeline/recorder.hpp"

namespace tomeglot {

/// Every stage from the summary on: the scheduler picks a job, a stage asks and takes the answer, and it is recorded.
class BookWork : public WorkSource {
 public:
  BookWork(const BookSetup& setup, WorkState& work, StoryMemory& memory, const std::vector<Server>& servers,
           Recorder& recorder);

  bool has_work() const override { return m_scheduler.has_work(); }
  std::optional<PendingRequest> next(const Server& server, const std::set<Route>& routes) override;
  double share_done() const override { return m_work.share_done(); }
  int chapter_count() const override { return m_work.chunks().back().chapter; }
  double share_of_book() const override { return m_work.share_of_book(); }
  bool is_running_out() const override { return m_scheduler.is_running_out(); }

 protected:
  const WorkState& work() const { return m_work; }
  const Scheduler& scheduler() const { return m_scheduler; }
  PendingRequest request_for(const Job& job, const Server& server);

 private:
  const BookSetup& m_setup;
  WorkState& m_work;
  StoryMemory& m_memory;
  const std::vector<Server>& m_servers;
  Scheduler m_scheduler;
  Recorder& m_recorder;
  bool m_speculates = false;
};

/// Just the summaries and folds. They need no glossary, so the proofreader reads while the translator makes one.
class SummaryWork : public BookWork {
 public:
  using BookWork::BookWork;

  static constexpr Route k_route{Stage::summary, Role::proofreader};

  std::optional<PendingRequest> next(const Server& server, const std::set<Route>& routes) override {
    return routes.contains(k_route) ? BookWork::next(server, {k_route}) : std::nullopt;
  }
};

/// All the summaries and folds before any draft, for a glossary that depends on them.
class ReadingWork : public BookWork {
 public:
  using BookWork::BookWork;

  bool has_work() const override;
  std::optional<PendingRequest> next(const Server& server, const std::set<Route>& routes) override;
  double share_done() const override;
  bool is_running_out() const override { return false; }
};

}  // namespace tomeglot
