#include "rig/models/download.hpp"

#include <utility>

#include "platform/file_lock.hpp"
#include "platform/files.hpp"
#include "rig/models/checksum.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_make_room = "Make room, and the same command will go on from here";

fs::path part_of(const fs::path& file) {
  return fs::path(file) += ".part";
}

/// Holds the lock, and says what the part is a part of: the server's ETag and, on a second line, the checksum if known.
fs::path version_of(const fs::path& file) {
  return fs::path(file) += ".part.etag";
}

/// Nothing if the system does not tell.
std::optional<Bytes> room_for(const fs::path& file) {
  fs::path folder = absolute_path(file);
  std::error_code failed;
  while (!fs::is_directory(folder, failed) && folder.has_relative_path()) {
    folder = folder.parent_path();
  }
  const fs::space_info space = fs::space(folder, failed);
  return failed || space.capacity == 0 ? std::nullopt : std::optional(static_cast<Bytes>(space.available));
}

/// The tries at one file.
class Transfer {
 public:
  Transfer(const Download& wanted, const DownloadWatcher& watcher)
      : m_wanted(wanted), m_watcher(watcher), m_part(part_of(wanted.file)), m_checksum(m_part) {}

  void run() {
    Backoff backoff(m_wanted.patience);
    Bytes furthest = already_fetched(m_wanted.file);
    if (furthest > 0) {  // now, as a server would not wait for it
      m_checksum.catch_up([&](Bytes done) { report(done, m_wanted.size); });
    }
    while (const std::optional<Setback> setback = request_rest()) {
      if (m_checksum.size() > furthest) {
        backoff.note_gain();
      }
      furthest = std::max(furthest, m_checksum.size());
      backoff.wait_out(m_wanted.url, *setback, m_watcher.notice);
    }
    finish();
  }

 private:
  std::optional<Setback> request_rest() {
    m_begun = m_outdated = m_got_page = false;
    FileRequest request{.url = m_wanted.url, .token = m_wanted.token};
    if (m_checksum.size() > 0) {
      request.from = m_checksum.size() - 1;  // one byte again, so that the range is valid even if the part is whole
    }
    request.on_data = [this](const FileReply& reply, std::string_view bytes) { return take(reply, bytes); };
    FileReply reply = send_file_request(request);
    m_open_part.reset();
    if (m_outdated || (reply.status == 416 && request.from)) {
      drop_part();
      return Setback{"the file has changed on the server"};
    }
    if (m_got_page) {
      return Setback{"a web page came in its place. Is a login page in the way?"};
    }
    if (auto setback = setback_in(reply, m_has_begun_once)) {
      return setback;
    }
    if (reply.status / 100 != 2 || reply.fault_is_ours) {
      throw m_wanted.explain(m_wanted.url, reply);
    }
    if (!m_begun || m_checksum.size() < m_size) {
      return Setback{"the server sent only a part"};
    }
    return std::nullopt;
  }

  bool take(const FileReply& reply, std::string_view bytes) {
    if (!std::exchange(m_begun, true)) {
      m_has_begun_once = true;
      if (!begin(reply)) {
        return false;
      }
      bytes.remove_prefix(m_checksum.size() > 0 && !bytes.empty() ? 1 : 0);
    }
    append(m_open_part ? *m_open_part : m_open_part.emplace(m_part), bytes);
    m_checksum.add(bytes);
    report(m_checksum.size(), m_size);
    return true;
  }

  bool begin(const FileReply& reply) {
    // Taken for the whole file sent anew, it would cost all that has come.
    m_got_page = reply.status == 200 && m_checksum.size() > 0 && reply.header("content-type").starts_with("text/html");
    if (m_got_page) {
      return false;
    }
    m_sha256 = m_wanted.sha256.empty() ? sha256_in(reply.first_header("x-linked-etag")) : ascii_lower(m_wanted.sha256);
    if (reply.status == 206) {
      const std::string range = reply.header("content-range");
      m_outdated = !is_same_version(reply) || !range.starts_with(fmt::format("bytes {}-", m_checksum.size() - 1));
      m_size = parse_number<Bytes>(split(range, '/').back()).value_or(0);
    } else {
      drop_part();
      fs::resize_file(version_of(m_wanted.file), 0);
      append(GrowingFile(version_of(m_wanted.file)), reply.header("etag") + "\n" + m_sha256);
      m_size = parse_number<Bytes>(reply.header("content-length")).value_or(0);
    }
    const Bytes missing = m_size - m_checksum.size();
    if (const auto room = room_for(m_part); !m_outdated && room && missing > *room) {
      throw Error("{}: it needs {} more, and the disk has {} free. {}", path_text(m_wanted.file), size_text(missing),
                  size_text(*room), k_make_room);
    }
    return !m_outdated;
  }

  /// The checksum decides where there is one, as the servers of a CDN need not agree on an ETag.
  bool is_same_version(const FileReply& reply) const {
    const std::string version = read_file(version_of(m_wanted.file), k_mebibyte);
    const std::vector<std::string_view> lines = split(version, '\n');
    return lines.size() > 1 && !lines[1].empty() && !m_sha256.empty() ? lines[1] == m_sha256
                                                                      : lines[0] == reply.header("etag");
  }

  void append(const GrowingFile& file, std::string_view bytes) const {
    if (!file.append(bytes)) {
      const std::string cause = last_system_error();
      throw Error("{}: cannot write it: {}. {}", path_text(m_wanted.file), cause, k_make_room);
    }
  }

  void report(Bytes have, Bytes size) const {
    if (m_watcher.progress) {
      m_watcher.progress(have, size);
    }
  }

  void drop_part() {
    fs::remove(m_part);
    m_checksum.restart();
  }

  void finish() {
    try {
      if (m_wanted.inspect) {
        m_wanted.inspect(m_part);
      }
      if (!m_sha256.empty() && m_checksum.text() != m_sha256) {
        throw Error(
            "{}: what came has the wrong checksum, and was deleted. Its SHA-256 is {}, and should be {}. Run the same "
            "command again; if this repeats, a proxy or a mirror is changing the file",
            m_wanted.url, m_checksum.text(), m_sha256);
      }
    } catch (const Error&) {
      drop_part();
      throw;
    }
    sync_file(m_part);
    rename_file(m_part, m_wanted.file);
  }

  const Download& m_wanted;
  const DownloadWatcher& m_watcher;
  fs::path m_part;
  std::optional<GrowingFile> m_open_part;  ///< during a request
  FileChecksum m_checksum;                 ///< of all that is in the part
  std::string m_sha256;
  Bytes m_size = 0;
  bool m_begun = false;
  bool m_has_begun_once = false;
  bool m_outdated = false;
  bool m_got_page = false;
};

}  // namespace

void download(const Download& wanted, const DownloadWatcher& watcher) {
  const fs::path folder = absolute_path(wanted.file).parent_path();
  std::error_code failed;
  if (fs::create_directories(folder, failed); failed) {
    throw Error("{}: cannot make this folder: {}", path_text(folder), failed.message());
  }
  const FileLock lock(version_of(wanted.file));
  if (!lock.acquired()) {
    throw Error("{}: another run is downloading it", path_text(wanted.file));
  }
  const auto tidy_up = [&] {
    if (already_fetched(wanted.file) == 0) {
      fs::remove(part_of(wanted.file), failed);
      fs::remove(version_of(wanted.file), failed);
    }
  };
  try {
    Transfer(wanted, watcher).run();
  } catch (...) {
    tidy_up();
    throw;
  }
  tidy_up();
}

void require_room(std::span<const Download> downloads) {
  Bytes missing = 0;
  for (const Download& each : downloads) {
    missing += std::clamp<Bytes>(each.size - already_fetched(each.file), 0, k_no_limit - missing);
  }
  if (const auto room = downloads.empty() ? std::nullopt : room_for(downloads[0].file); room && missing > *room) {
    throw Error("{}: the download of {} needs {} more, and the disk has {} free. Make room, or use another disk",
                path_text(downloads[0].file.parent_path()), count_of(downloads.size(), "file"), size_text(missing),
                size_text(*room));
  }
}

Bytes already_fetched(const fs::path& file) {
  std::error_code missing;
  const auto size = fs::file_size(part_of(file), missing);
  return missing ? 0 : static_cast<Bytes>(size);
}

}  // namespace tomeglot
