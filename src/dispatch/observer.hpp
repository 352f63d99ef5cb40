#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dispatch/route.hpp"
#include "platform/cancellation.hpp"
#include "util/non_copyable.hpp"

namespace tomeglot {

/// A request in flight.
struct Activity {
  Stage stage;
  int chapter;               ///< 0 if it is about the whole book
  double tokens_per_second;  ///< 0 while the prompt is being read
};

/// A server that is down or busy.
struct AwaitedServer {
  std::string server;
  std::string cause;    ///< may be empty
  Seconds next_try{0};  ///< from now
};

struct Progress {
  double share_done = 0;
  int chapter_count = 0;
  std::optional<Seconds> time_left;
  std::vector<Activity> activities;
  std::vector<AwaitedServer> awaited;
};

struct DownloadState {
  std::string file;
  int64_t have;
  int64_t size;  ///< in bytes; 0 if unknown
  double bytes_per_second;
};

/// Told how a run is going, from any of its threads.
class Observer : public NonCopyable {
 public:
  virtual ~Observer() = default;

  virtual void progress(const Progress& progress) = 0;
  virtual void downloading(const DownloadState& state) = 0;
  /// No more progress follows for this book or file.
  virtual void stopped() = 0;
  virtual void notice(const std::string& message) = 0;

  /// Nothing if there is nobody to ask.
  virtual std::optional<bool> agrees(const std::string& question) = 0;
};

}  // namespace tomeglot
