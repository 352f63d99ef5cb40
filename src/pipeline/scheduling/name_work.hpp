#pragma once

#include "dispatch/work_source.hpp"
#include "pipeline/recorder.hpp"
#include "pipeline/stages/glossary.hpp"

namespace tomeglot {

/// The glossary stage. Names go out in batches, and namesakes together, so that a family is spelled one way.
/// No batch sees another's reply: any number of servers can take them, and a killed run sends the same ones again.
class NameWork : public WorkSource {
 public:
  /// `verdicts` holds what earlier runs have settled, and gets the rest.
  NameWork(const BookSetup& setup, std::span<const Candidate> candidates, std::map<std::string, NameVerdict>& verdicts,
           const std::vector<Server>& servers, Recorder& recorder);

  bool has_work() const override { return share_done() < 1; }
  std::optional<PendingRequest> next(const Server& server, const std::set<Route>& routes) override;
  double share_done() const override;
  int chapter_count() const override { return 0; }

 private:
  using Group = std::vector<const Candidate*>;

  struct Batch {
    Group names;
    bool busy = false;
  };

  NameVerdict& verdict_on(const Candidate* name) const { return m_verdicts.at(name->entry.source); }
  /// A name's tries add up over the runs, each of which is a round.
  int tries_in_round(const Candidate* name) const;
  Group due_in(const Batch& batch) const;
  std::string take(const Group& names, const std::string& model, const ChatRequest& request, const ChatResult& result);

  const BookSetup& m_setup;
  std::map<std::string, NameVerdict>& m_verdicts;
  Recorder& m_recorder;
  std::vector<Batch> m_batches;
};

}  // namespace tomeglot
