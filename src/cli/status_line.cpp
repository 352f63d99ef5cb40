#include "cli/status_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

#include "cli/report_text.hpp"
#include "text/unicode.hpp"
#include "util/shell.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_erase_line = "\r\x1b[K";

size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string describe(const Progress& progress, int percent) {
  std::vector<std::string> parts{fmt::format("{}%", percent)};
  if (progress.time_left && progress.awaited.empty()) {
    parts[0] += fmt::format(", {} left", duration_text(*progress.time_left));
  }
  for (const std::string& server : progress.awaited) {
    parts.push_back("waiting for " + server);
  }
  for (const auto& [stage, chapter, speed] : progress.activities) {
    parts.push_back(fmt::format("ch {}/{} {}{}", chapter, progress.chapter_count, k_stages[stage],
                                speed > 0 ? fmt::format(" {:.{}f} tok/s", speed, speed < 10 ? 1 : 0) : ""));
  }
  return join(parts, " | ");
}

}  // namespace

StatusLine::StatusLine() : m_is_terminal(::isatty(STDERR_FILENO) == 1 && current_environment()["TERM"] != "dumb") {}

void StatusLine::progress(const Progress& progress) {
  const std::lock_guard lock(m_mutex);
  const auto percent = static_cast<int>(progress.share_done * 100);
  const Seconds pause(m_is_terminal ? 0.1 : 60);
  if (progress.activities.size() + progress.awaited.size() == 0 ||
      (percent == m_shown_percent && Clock::now() - m_shown_at < pause)) {
    return;
  }
  m_shown_percent = percent;
  m_shown_at = Clock::now();
  const std::string line = describe(progress, percent);
  if (m_is_terminal) {
    m_shown = fit_columns(line, terminal_columns() - 1);
    std::cerr << fmt::format("{}{}", k_erase_line, m_shown);
  } else {
    std::cerr << line + "\n";
  }
}

void StatusLine::stopped() {
  const std::lock_guard lock(m_mutex);
  std::cerr << (m_shown.empty() ? "" : k_erase_line);
  m_shown.clear();
  m_shown_percent = -1;
}

void StatusLine::notice(const std::string& message) {
  const std::lock_guard lock(m_mutex);
  std::cerr << fmt::format("{}{}\n{}", m_shown.empty() ? "" : k_erase_line, tidy_line(message), m_shown);
}

}  // namespace tomeglot
