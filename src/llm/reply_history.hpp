#pragma once

#include <mutex>
#include <set>

#include "llm/reply_stream.hpp"

namespace tomeglot {

/// Reads each reply of one model against those before it, which shows what no reply shows alone.
/// Any thread may use it.
class ReplyHistory {
 public:
  explicit ReplyHistory(const Dialect& dialect) : m_dialect(dialect) {}

  /// Fails a result that may be cut short, and names its model if the server has swapped that.
  ChatResult judge(ChatResult result, const ReplyStream& stream, const Cancellation& cancellation);

 private:
  bool may_be_cut_short(const ChatResult& result, const ReplyStream& stream);
  std::string swapped_model(const std::string& reported, const Cancellation& cancellation);

  const Dialect& m_dialect;
  std::atomic<bool> m_may_have_restarted = false;
  std::mutex m_mutex;
  bool m_gives_finish_reasons = false;
  std::set<uint64_t> m_doubted_answers;  ///< by their hashes
  std::string m_first_reported;          ///< it often differs from the name that is asked for
  std::string m_model_after_restart;
};

}  // namespace tomeglot
