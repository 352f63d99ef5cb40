#include "llm/reply_history.hpp"

#include "util/hash.hpp"

namespace tomeglot {

ChatResult ReplyHistory::judge(ChatResult result, const ReplyStream& stream, const Cancellation& cancellation) {
  if (result.answer || result.answer.error().is_about_the_text()) {
    result.model = printable(swapped_model(stream.model(), cancellation), "");
  } else if (!result.failed_as(Failure::Kind::cancelled)) {
    m_may_have_restarted = true;
  }
  if (may_be_cut_short(result, stream)) {
    result.answer = failure(Failure::Kind::dropped, "the stream ended with no finish reason");
  }
  return result;
}

/// A proxy ends a broken stream with `[DONE]` too. That is no sign from a server that never gives a reason, or if the
/// same answer comes a second time.
bool ReplyHistory::may_be_cut_short(const ChatResult& result, const ReplyStream& stream) {
  const std::lock_guard lock(m_mutex);
  m_gives_finish_reasons = m_gives_finish_reasons || stream.has_finish_reason();
  const bool has_ended = result.answer || result.failed_as(Failure::Kind::malformed);
  return has_ended && m_gives_finish_reasons && !stream.has_finish_reason() &&
         m_doubted_answers.insert(stable_hash(result.received)).second;
}

/// A server that is restarted with another model under the same alias shows that only when it is asked.
std::string ReplyHistory::swapped_model(const std::string& reported, const Cancellation& cancellation) {
  const auto asked =
      m_may_have_restarted.exchange(false) ? std::optional(m_dialect.other_model(cancellation)) : std::nullopt;
  const std::lock_guard lock(m_mutex);
  m_model_after_restart = asked.value_or(m_model_after_restart);
  m_first_reported = m_first_reported.empty() ? reported : m_first_reported;
  return reported.empty() || reported == m_first_reported ? m_model_after_restart : reported;
}

}  // namespace tomeglot
