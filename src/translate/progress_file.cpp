#include "translate/progress_file.hpp"

#include "util/json.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_progress_file = "progress.json";
constexpr Seconds k_progress_interval{1};

}  // namespace

std::string read_progress_json(const fs::path& project) {
  try {
    return to_text(parse_json(read_file(project / to_path(k_progress_file), k_mebibyte)));
  } catch (const Error&) {
    return "null";
  }
}

ProgressFile::ProgressScope::ProgressScope(ProgressFile& file, const fs::path& project)
    : m_file(file), m_path(project / to_path(k_progress_file)) {
  const std::lock_guard lock(m_file.m_mutex);
  m_file.m_paths.push_back(m_path);
  m_file.write(Seconds(0));
}

ProgressFile::ProgressScope::~ProgressScope() {
  const std::lock_guard lock(m_file.m_mutex);
  std::erase(m_file.m_paths, m_path);
  m_file.m_progress = {};
  std::error_code ignored;
  fs::remove(m_path, ignored);
}

void ProgressFile::progress(const Progress& progress) {
  m_next.progress(progress);
  const std::lock_guard lock(m_mutex);
  m_progress = progress;
  write(k_progress_interval);
}

void ProgressFile::downloading(const DownloadState& state) {
  m_next.downloading(state);
  const std::lock_guard lock(m_mutex);
  if (!m_download || m_download->have != state.have) {
    m_notice.clear();  // one that stays tells why the download is waiting
  }
  // No later call need come if the download stalls, so each new percent is written at once.
  const auto percent = [](const DownloadState& of) { return of.size > 0 ? of.have * 100 / of.size : 0; };
  const bool is_news = !m_download || percent(*m_download) != percent(state);
  m_download = state;
  write(is_news ? Seconds(0) : k_progress_interval);
}

void ProgressFile::stopped() {
  m_next.stopped();
  const std::lock_guard lock(m_mutex);
  m_download.reset();
  m_progress.activities.clear();
}

void ProgressFile::notice(const std::string& message) {
  m_next.notice(message);
  const std::lock_guard lock(m_mutex);
  m_notice = message;
  write(Seconds(0));
}

void ProgressFile::write(Seconds unless_within) {
  if (m_paths.empty() || Clock::now() - m_written < unless_within) {
    return;
  }
  m_written = Clock::now();
  Json json = {{"share_done", m_progress.share_done},
               {"chapter_count", m_progress.chapter_count},
               {"seconds_left", m_progress.time_left ? Json(m_progress.time_left->count()) : Json()},
               {"activities", Json::array()},
               {"awaited", transformed(m_progress.awaited, &AwaitedServer::server)},
               {"waits", Json::array()},
               {"download", nullptr},
               {"notice", m_notice}};
  for (const auto& [stage, chapter, speed] : m_progress.activities) {
    json["activities"].push_back({{"stage", k_stages[stage]}, {"chapter", chapter}, {"tokens_per_second", speed}});
  }
  for (const auto& [server, cause, next_try] : m_progress.awaited) {
    json["waits"].push_back({{"server", server}, {"cause", cause}, {"seconds", next_try.count()}});
  }
  if (m_download) {
    const auto& [file, have, size, speed] = *m_download;
    json["download"] = {{"file", file}, {"have", have}, {"size", size}, {"bytes_per_second", speed}};
  }
  // Not write_file_atomically, which would wait for the disk every second.
  const fs::path next = fs::path(m_paths.front()).concat(".new");
  std::error_code ignored;
  fs::remove(next, ignored);
  try_appending(next, to_text(json));
  fs::rename(next, m_paths.front(), ignored);
}

}  // namespace tomeglot
