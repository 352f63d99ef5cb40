#include "review/review.hpp"

#include "platform/file_lock.hpp"
#include "platform/shell.hpp"
#include "review/api.hpp"

namespace tomeglot {
namespace {

constexpr Seconds k_longest_unused{15 * 60};  // an open page asks every minute, even from a hidden tab
constexpr Seconds k_longest_unasked{5 * 60};
constexpr Seconds k_between_backups{2 * 60};

/// Tells a later start where the shelf is served. As the address holds the token, only its owner can enter the folder.
class AddressFile {
 public:
  explicit AddressFile(const fs::path& folder) : m_file(make_private(folder) / "address"), m_lock(folder / "lock") {
    if (is_ours()) {
      fs::remove(m_file);
    }
  }

  bool is_ours() const { return m_lock.acquired(); }
  void write(const std::string& address) const { write_file_atomically(m_file, address); }

  std::string read() const {
    constexpr int k_looks = 50;  // after a double click, the other one is still starting
    for (int look = 0; look < k_looks && !fs::exists(m_file); ++look) {
      Cancellation().sleep_for(Seconds(0.1));
    }
    return read_file(m_file, k_mebibyte);
  }

 private:
  static fs::path make_private(const fs::path& folder) {
    fs::create_directories(folder);
    fs::permissions(folder, fs::perms::owner_all);
    return folder;
  }

  fs::path m_file;
  FileLock m_lock;
};

}  // namespace

void serve_review(const ReviewOptions& options, const std::function<void(const std::string&)>& announce) {
  const auto show = [&](const std::string& address) {
    announce(address);
    if (options.opens_browser) {
      open_in_browser(address);
    }
  };
  const fs::path data = absolute_path(options.settings.load().rig.data_folder);
  std::optional<AddressFile> sign;
  if (options.project.empty() && !sign.emplace(data / "review").is_ours()) {
    show(sign->read());
    return;
  }

  ReviewState state{options.settings, Shelf(options.project, data / "books"), data / "series"};
  const WebServer server(options.host, options.port,
                         [&](const WebRequest& request) { return answer_call(state, request); });
  if (sign) {
    sign->write(server.address());
  }
  show(server.address());
  while (state.ending.sleep_for(Seconds(1))) {
    state.asker.rest_after(k_longest_unasked);
    state.shelf.keep_safe(k_between_backups);
    if (options.ends_when_unused && Clock::now() - state.last_call.load() > k_longest_unused &&
        !state.shelf.is_any_at_work()) {
      break;
    }
  }
  state.shelf.keep_safe(Seconds(0));
}

}  // namespace tomeglot
