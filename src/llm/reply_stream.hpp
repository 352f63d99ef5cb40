#pragma once

#include <atomic>

#include "llm/dialect.hpp"
#include "llm/event_reader.hpp"

namespace tomeglot {

/// Puts a reply together from server-sent events or JSON lines, and watches for stalls and loops.
class ReplyStream {
 public:
  /// All the streams of a server note their progress in `last_progress_of_any`.
  ReplyStream(const Dialect& dialect, const ChatRequest& request, std::string_view key,
              std::atomic<Clock::time_point>& last_progress_of_any);

  /// False once the rest is not worth having.
  bool feed(std::string_view bytes);

  /// False once the server has made no progress for too long. Pings are not progress.
  bool is_alive();

  /// `transport` is what went wrong with the transfer, if anything did.
  ChatResult finish(const std::optional<Failure>& transport);

  /// Whether the server has said why the reply ended. Some send only `[DONE]`.
  bool has_finish_reason() const { return !m_reply.finish_reason.empty(); }

  /// As the events name it, if they do.
  const std::string& model() const { return m_reply.model; }

 private:
  void read_line(const EventReader::Line& line);
  void read_event(const Json& json, std::string_view line);
  void watch_growth();
  void move_misplaced_json();
  bool has_thoughts() const;
  bool has_reached_limit() const;
  Failure cut_off() const;
  Attempt<std::string> conclude(const std::optional<Failure>& transport) const;

  const Dialect& m_dialect;
  const ChatRequest& m_request;
  std::string_view m_key;
  std::atomic<Clock::time_point>& m_last_progress_of_any;
  EventReader m_reader;
  std::string m_unread;  ///< lines that were no events: a whole reply, if the server does not stream
  StreamEvent m_reply;
  bool m_is_done = false;
  int64_t m_pieces = 0;
  size_t m_watched_bytes = 0;
  std::optional<Failure> m_failure;
  Clock::time_point m_start = Clock::now();
  Clock::time_point m_last_progress = m_start;
};

}  // namespace tomeglot
