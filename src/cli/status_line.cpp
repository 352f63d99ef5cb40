#include "cli/status_line.hpp"

#include <iostream>

#include "cli/report_text.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"
#include "review/question_file.hpp"
#include "text/unicode.hpp"
#include "util/bytes.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_erase_line = "\r\x1b[K";

std::string describe(const Progress& progress, int percent) {
  std::vector<std::string> parts{fmt::format("{}%", percent)};
  if (progress.time_left && progress.awaited.empty()) {
    parts[0] += fmt::format(", {} left", duration_text(*progress.time_left));
  }
  for (const auto& [server, cause, next_try] : progress.awaited) {
    parts.push_back(fmt::format("waiting for {}{}{}", server,
                                next_try >= Seconds(1) ? ", next try in " + duration_text(next_try) : "",
                                cause.empty() ? "" : " (" + tidy_line(cause) + ")"));
  }
  for (const auto& [stage, chapter, speed] : progress.activities) {
    const std::string place = chapter > 0 ? fmt::format("ch {}/{} ", chapter, progress.chapter_count) : "";
    parts.push_back(fmt::format("{}{}{}", place, k_stages[stage],
                                speed > 0 ? fmt::format(" {:.{}f} tok/s", speed, speed < 10 ? 1 : 0) : ""));
  }
  return join(parts, " | ");
}

std::string describe(const DownloadState& state, int percent, bool with_bar) {
  constexpr size_t k_bar_width = 20;
  if (state.size == 0) {
    return fmt::format("{} of {}", size_text(state.have), state.file);
  }
  const std::string filled(percent * k_bar_width / 100, '#');
  const Seconds left(static_cast<double>(state.size - state.have) / std::max(state.bytes_per_second, 1.0));
  return fmt::format("{}{}% of {}, {:.1f} MiB/s, {} left: {}",
                     with_bar ? fmt::format("[{:.<{}}] ", filled, k_bar_width) : "", percent, size_text(state.size),
                     state.bytes_per_second / k_mebibyte, duration_text(left), state.file);
}

}  // namespace

StatusLine::StatusLine(bool yes)
    : m_yes(yes),
      m_is_terminal(can_redraw_errors()),
      m_question_file(to_path(current_environment()[k_question_file_variable])) {}

void StatusLine::progress(const Progress& progress) {
  const std::lock_guard lock(m_mutex);
  const auto percent = static_cast<int>(progress.share_done * 100);
  if (progress.activities.size() + progress.awaited.size() > 0 && is_due(percent)) {
    show(describe(progress, percent));
  }
}

void StatusLine::downloading(const DownloadState& state) {
  const std::lock_guard lock(m_mutex);
  const auto percent = static_cast<int>(state.size > 0 ? std::min(state.have, state.size) * 100 / state.size : 0);
  if (is_due(percent)) {
    show(tidy_line(describe(state, percent, m_is_terminal)));
  }
}

bool StatusLine::is_due(int percent) {
  if (percent == m_shown_percent && Clock::now() - m_shown_at < Seconds(m_is_terminal ? 0.1 : 60)) {
    return false;
  }
  m_shown_percent = percent;
  m_shown_at = Clock::now();
  return true;
}

void StatusLine::show(const std::string& line) {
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
  if (!m_question_file.empty()) {
    m_told.push_back(tidy_line(message));
  }
}

std::optional<bool> StatusLine::agrees(const std::string& question) {
  if (!m_yes && !m_question_file.empty()) {
    std::unique_lock lock(m_mutex);
    const std::vector<std::string> details = std::exchange(m_told, {});
    lock.unlock();
    await_agreement(m_question_file, question, details);
    return true;
  }
  if (m_yes || !can_ask_the_user()) {
    return m_yes ? std::optional(true) : std::nullopt;
  }
  std::cerr << question << " [y/N] ";
  await_typed_line();
  std::string answer;
  std::getline(std::cin, answer);
  return is_one_of(ascii_lower(trim(answer)), "y yes");
}

}  // namespace tomeglot
