#pragma once

#include <mutex>

#include "pipeline/observer.hpp"

namespace tomeglot {

/// Shows progress on standard error: one live line on a terminal, and a plain line now and then anywhere else.
class StatusLine : public Observer {
 public:
  StatusLine();

  void progress(const Progress& progress) override;
  void stopped() override;
  void notice(const std::string& message) override;

 private:
  std::mutex m_mutex;
  bool m_is_terminal;
  std::string m_shown;
  int m_shown_percent = -1;
  Clock::time_point m_shown_at;
};

}  // namespace tomeglot
