#pragma once

#include <list>

#include "dispatch/dispatcher.hpp"
#include "pipeline/recorder.hpp"

namespace tomeglot {

constexpr std::string_view k_interrupted = "the audition was interrupted";

/// What one model's requests at one stage came to.
struct RequestTally {
  size_t requests = 0;
  size_t refused = 0;  ///< replies that were of no use, in whole or in part
  Usage usage;
  Seconds time{0};           ///< from the start to the last reply, with all slots at work
  double source_tokens = 0;  ///< of the excerpts that were finished
  std::string first_problem;
  std::string outage;  ///< why the server stopped answering, if it did

  double tokens_per_second() const { return requests > 0 ? static_cast<double>(usage.reply_tokens) / time.count() : 0; }

  /// For so many tokens of source, at this pace.
  std::optional<Seconds> time_for(double tokens) const {
    return source_tokens > 0 && refused < requests ? std::optional(time * tokens / source_tokens) : std::nullopt;
  }
};

/// What all the trials of one model have in common.
struct TrialBench {
  const BookSetup& setup;
  const Backstory& backstory;
  int chapter_count;
  const std::vector<Server>& servers;
  Recorder& recorder;
  Observer& observer;
};

/// Takes excerpts through one stage, with a run's own jobs, requests and retries. Each is a book to itself, so that no
/// prompt depends on which other excerpt was done first.
///
/// With a time limit the first excerpt goes alone, and later ones only while the pace so far says that they will be
/// done in time. If every slot were filled at once, a slow model would finish none.
class ExcerptWork : public WorkSource {
 public:
  /// Called when an answer has been taken.
  using Listener = std::function<void(const StageContext&, const Answer&)>;

  ExcerptWork(const TrialBench& bench, Stage stage, std::vector<Chunk> excerpts, Listener listener = {});

  /// Returns when all is done, the time is up, or the server is gone. What is finished by then is kept.
  RequestTally run(std::optional<Seconds> limit);

  /// The segments of the excerpts that were started.
  std::vector<Segment> segments() const;

  bool has_work() const override;
  std::optional<PendingRequest> next(const Server& server, const std::set<Route>& routes) override;
  double share_done() const override;
  int chapter_count() const override { return m_bench.chapter_count; }

 private:
  struct Started {
    Started(const TrialBench& bench, Chunk excerpt);

    WorkState work;
    StoryMemory memory;
    Scheduler scheduler;
    double tokens;
    bool is_done = false;
  };

  Seconds elapsed() const { return Clock::now() - m_start; }
  double tokens_under_way() const;
  bool can_start_another() const;
  std::optional<PendingRequest> request_for(Started& excerpt, const Server& server);
  std::string take(Started& excerpt, StageContext& context, const ChatRequest& request, const ChatResult& result);

  const TrialBench& m_bench;
  Route m_route;
  std::vector<Chunk> m_excerpts;
  Listener m_listener;
  std::list<Started> m_started;
  RequestTally m_tally;
  Clock::time_point m_start;
  std::optional<Seconds> m_limit;
  double m_best_pace = 0;  ///< tokens of source a second
  std::atomic<bool> m_is_abandoned = false;
};

}  // namespace tomeglot
