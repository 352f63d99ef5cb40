#pragma once

#include "rig/plan/plan.hpp"
#include "rig/supervise/meter.hpp"
#include "rig/supervise/server_process.hpp"

namespace tomeglot {

/// The tuner's runs, one a line, appended as they come. A line that a crash has torn is passed over.
class RunJournal {
 public:
  explicit RunJournal(fs::path file);

  /// By their settings.
  const std::map<std::string, std::vector<Timing>>& runs() const { return m_runs; }
  size_t count(const std::string& settings) const { return m_runs.contains(settings) ? m_runs.at(settings).size() : 0; }

  void add(const std::string& settings, const Timing& run);

 private:
  fs::path m_file;
  std::map<std::string, std::vector<Timing>> m_runs;
};

/// Gives the tuner its runs: from the journal, or else from a real server that is started with those options.
class TrialRuns {
 public:
  TrialRuns(LaunchContext context, std::vector<ChatRequest> requests, RunJournal& journal, Clock::time_point deadline,
            Notice notice);

  /// As `Experiment::runs`. No run starts after the deadline.
  std::vector<Timing> get(const ServerOptions& options, size_t count);

  /// Why settings did not work. Not in the journal: the GPU may have been in use.
  const std::map<std::string, std::string>& failures() const { return m_failures; }

 private:
  tl::expected<void, std::string> extend(const ServerOptions& options, size_t count);
  tl::expected<Timing, std::string> run(const ServerOptions& options, size_t number);
  Attempt<TimedRequest> request_for(const Meter& meter, size_t number);
  void check_time() const;

  LaunchContext m_context;
  std::vector<ChatRequest> m_requests;
  RunJournal& m_journal;
  Clock::time_point m_deadline;
  Notice m_notice;
  std::map<std::string, std::string> m_failures;
  std::map<size_t, Tokens> m_prompts;
  Cancellation m_cancellation;
  std::optional<ServerProcess> m_server;
  std::string m_served;  ///< its settings
};

/// `options`, with as many more experts in RAM as it takes to fit the server's room and `slack` more.
std::optional<ServerOptions> fitted(ServerOptions options, const PlannedServer& server, const ServerBuild& build,
                                    Bytes slack);

}  // namespace tomeglot
