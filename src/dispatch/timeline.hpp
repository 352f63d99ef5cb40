#pragma once

#include "dispatch/servers.hpp"
#include "platform/files.hpp"

namespace tomeglot {

enum class Ending {
  taken,
  faulty,      ///< all or part of the reply was of no use
  broken_off,  ///< by an outage or a faster server, and sent again
  other_book,  ///< the request was for another book of the queue
};
constexpr Names<Ending, 4> k_endings{{"taken", "faulty", "broken-off", "other-book"}};

/// One request, on one slot of one server.
struct Span {
  size_t server = 0;
  size_t slot = 0;
  Stage stage = Stage::draft;
  int chapter = 0;
  int64_t chunk = 0;
  bool is_retry = false;
  Ending ending = Ending::taken;
  double start = 0;  ///< in seconds of the run
  Usage usage;
  double gain = 0;  ///< the share of the book's work that it did

  double end() const { return start + usage.seconds; }
};

/// Every request of one run.
struct Timeline {
  struct Row {
    std::string server;
    std::string role;  ///< or both, with "and"
    size_t slots = 1;
    size_t most_slots = 1;  ///< more, if the run was to find out how many pay
  };

  int64_t started = 0;  ///< Unix time
  std::vector<Row> servers;
  std::vector<Span> spans;
};

/// Of a project's latest run that asked a server, even while it goes on. Damaged lines are passed over.
std::optional<Timeline> read_timeline(const fs::path& project);

/// Writes a project's timeline, a line of JSON for each request. It is no part of the work, so it is never synced.
class TimelineFile {
 public:
  explicit TimelineFile(const fs::path& project);

  /// The first call replaces the timeline of the run before.
  void begin(const std::vector<Server>& servers);
  bool is_begun() const { return m_origin.has_value(); }

  /// Sets the span's start.
  void add(Span span, Clock::time_point start) const;

 private:
  fs::path m_file;
  std::optional<Clock::time_point> m_origin;
};

}  // namespace tomeglot
