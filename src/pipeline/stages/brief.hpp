#pragma once

#include "dispatch/work_source.hpp"
#include "pipeline/recorder.hpp"

namespace tomeglot {

/// Has the translator say what kind of book this is, from passages all through it. It goes with the glossary stage.
class BriefWork : public WorkSource {
 public:
  /// The paragraphs are without tags.
  BriefWork(const BookSetup& setup, const std::vector<std::string>& paragraphs, Recorder& recorder);

  /// A line for each thing that the model has told. Empty if it has failed.
  const std::string& brief() const { return m_brief; }

  bool has_work() const override { return m_brief.empty() && m_tries < m_setup.options.tries; }
  std::optional<PendingRequest> next(const Server& server, const std::set<Route>& routes) override;
  double share_done() const override { return has_work() ? 0 : 1; }
  int chapter_count() const override { return 0; }

 private:
  std::string take(const std::string& model, const ChatRequest& request, const ChatResult& result);

  const BookSetup& m_setup;
  const std::vector<std::string>& m_paragraphs;
  Recorder& m_recorder;
  std::string m_brief;
  int m_tries = 0;
  bool m_is_busy = false;
};

}  // namespace tomeglot
