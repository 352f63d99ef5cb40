#pragma once

#include <mutex>

#include "project/project.hpp"
#include "serving/server_pool.hpp"

namespace tomeglot {

/// Asks the translator about one paragraph, with the names and the story that a run would give it. It keeps its
/// server between questions, as the rig takes a minute to load one. Any thread may call.
class ParagraphAsker : private Observer {
 public:
  explicit ParagraphAsker(const Cancellation& ending) : m_ending(ending) {}

  /// Stores the answer as a proposal. With no instruction, the model is told the paragraph's findings, and with none
  /// of those it translates afresh.
  void ask(Project& project, const Settings& settings, UnitId unit, std::string_view instruction);

  /// Other words for a phrase of the paragraph's `text`, which need not be stored yet.
  std::vector<std::string> variants(Project& project, const Settings& settings, UnitId unit, std::string_view text,
                                    std::string_view phrase);

  /// Frees the GPU, if nobody has asked for so long. It does not wait for a question that is out.
  void rest_after(Seconds unused);

 private:
  const std::vector<Server>& connect(const Settings& settings);

  void progress(const Progress& /*progress*/) override {}
  void downloading(const DownloadState& /*state*/) override {}
  void stopped() override {}
  void notice(const std::string& /*message*/) override {}
  std::optional<bool> agrees(const std::string& /*question*/) override { return false; }

  const Cancellation& m_ending;
  std::mutex m_mutex;
  Settings m_settings;  ///< those of `m_servers`
  std::optional<ServerPool> m_servers;
  Clock::time_point m_last_used;
  int m_round = 0;  ///< so that the same question gets another answer
};

}  // namespace tomeglot
