#include "llm/reply_stream.hpp"

#include <array>
#include <utility>

#include "llm/tokens.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Kind = Failure::Kind;

constexpr size_t k_longest_line = size_t{8} << 20U;

/// A reply, parted from the thoughts that some servers leave in it.
struct PartedReply {
  std::optional<std::string_view> answer;  ///< nothing if a block of thoughts is never closed
  bool has_thoughts = false;
};

PartedReply part_from_thoughts(std::string_view reply) {
  using Marks = std::pair<std::string_view, std::string_view>;
  constexpr std::array k_marks{Marks{"<think>", "</think>"}, Marks{"<thinking>", "</thinking>"},
                               Marks{"<|channel>", "<channel|>"}, Marks{"[THINK]", "[/THINK]"}};
  bool has_thoughts = false;
  for (const auto& [opening, closing] : k_marks) {
    // The opening mark may be missing, as some chat templates write it themselves.
    if (const size_t end = reply.rfind(closing); end != std::string_view::npos) {
      // With thinking off, a model may still write an empty block. Gemma's has the channel's name.
      const std::string block = replace_all(reply.substr(0, end), opening, "");
      has_thoughts = has_thoughts || (!trim(block).empty() && trim(block) != "thought");
      reply.remove_prefix(end + closing.size());
    }
    if (contains(reply, opening)) {
      return {std::nullopt, true};
    }
  }
  return {trim(reply), has_thoughts};
}

}  // namespace

ReplyStream::ReplyStream(const Dialect& dialect, const ChatRequest& request, std::string_view key,
                         std::atomic<Clock::time_point>& last_progress_of_any)
    : m_dialect(dialect), m_request(request), m_key(key), m_last_progress_of_any(last_progress_of_any) {}

bool ReplyStream::feed(std::string_view bytes) {
  if (m_failure) {
    return false;
  }
  m_reader.feed(bytes, [this](const EventReader::Line& line) {
    read_line(line);
    return !m_failure;
  });
  if (m_reader.unfinished_bytes() + m_unread.size() > k_longest_line) {
    m_failure = Failure{Kind::rejected, "what the server sends is not a chat reply"};
  }
  return !m_failure;
}

bool ReplyStream::is_alive() {
  // A server reads prompts in turn, so a request may have to wait for several others before its own starts.
  constexpr double k_most_turns = 8;
  const Seconds timeout(m_request.options.timeout);
  const Seconds quiet = Clock::now() - m_last_progress;
  const bool awaits_its_turn =
      m_pieces == 0 && quiet < k_most_turns * timeout && Clock::now() - m_last_progress_of_any.load() < timeout;
  if (quiet > timeout && !awaits_its_turn) {
    m_failure = Failure{Kind::stalled, fmt::format("no progress for {:g} seconds", m_request.options.timeout)};
  }
  return !m_failure;
}

ChatResult ReplyStream::finish(const std::optional<Failure>& transport) {
  if (!transport) {
    feed("\n");
    read_event(parse_json(m_unread), m_unread);
  }
  move_misplaced_json();
  Usage usage = m_reply.usage;
  usage.reply_tokens = usage.reply_tokens > 0 ? usage.reply_tokens : m_pieces;
  usage.seconds = Seconds(Clock::now() - m_start).count();
  return {conclude(transport), m_reply.content, usage, has_thoughts()};
}

void ReplyStream::read_line(const EventReader::Line& line) {
  const auto [payload, is_event] = line;
  if (payload == "[DONE]") {
    m_is_done = true;
  } else if (const Json json = parse_json(payload); json.is_object() && (is_event || !m_unread.starts_with('{'))) {
    read_event(json, payload);
  } else if (is_event) {
    m_failure = Failure{Kind::rejected, "an event of the stream is damaged"};  // skipping it would lose words
  } else {
    m_unread += payload;
  }
}

void ReplyStream::read_event(const Json& json, std::string_view line) {
  if (!member(json, "error").is_null()) {
    m_failure = classify_error({200, std::string(line)}, m_key);
    return;
  }
  const StreamEvent event = m_dialect.read_event(json);
  const bool has_text = !event.content.empty() || !event.thoughts.empty();
  if (has_text || event.prompt_progress > m_reply.prompt_progress) {
    m_last_progress_of_any = m_last_progress = Clock::now();
  }
  m_reply.content += event.content;
  m_reply.thoughts += event.thoughts;
  m_reply.finish_reason = event.finish_reason.empty() ? m_reply.finish_reason : event.finish_reason;
  m_reply.model = event.model.empty() ? m_reply.model : event.model;
  m_reply.prompt_progress = std::max(m_reply.prompt_progress, event.prompt_progress);
  m_reply.reports_thinking = m_reply.reports_thinking || event.reports_thinking;
  m_reply.usage = event.usage.prompt_tokens + event.usage.reply_tokens > 0 ? event.usage : m_reply.usage;
  if (has_text) {
    ++m_pieces;
    if (m_request.on_token) {
      m_request.on_token(event.content.size() + event.thoughts.size());
    }
    watch_growth();
  }
}

void ReplyStream::watch_growth() {
  constexpr size_t k_bytes_between_looks = 64;
  constexpr size_t k_most_bytes_in_a_token = 64;
  const size_t bytes = m_reply.content.size() + m_reply.thoughts.size();
  if (bytes < m_watched_bytes + k_bytes_between_looks) {
    return;
  }
  m_watched_bytes = bytes;
  if (m_request.is_looping && m_request.is_looping(m_reply.content.empty() ? m_reply.thoughts : m_reply.content)) {
    m_failure = Failure{Kind::looped, "the model fell into a loop"};
  } else if (bytes > m_request.allowance() * k_most_bytes_in_a_token) {
    m_failure = Failure{Kind::cut_off, "the reply ran far past its allowance"};
  }
}

/// LM Studio holds a model to the schema from its first token, while the template has it in its thoughts.
void ReplyStream::move_misplaced_json() {
  const std::string_view thoughts = trim(m_reply.thoughts);
  const bool has_stopped = has_finish_reason() ? m_reply.finish_reason == "stop" : m_is_done;
  const bool is_json =
      thoughts.starts_with('{') || (has_stopped && thoughts.ends_with('}') && find_json(thoughts).is_object());
  if (!m_request.schema.empty() && trim(m_reply.content).empty() && is_json) {
    m_reply.content = std::exchange(m_reply.thoughts, {});
    m_reply.reports_thinking = false;
  }
}

bool ReplyStream::has_thoughts() const {
  return m_reply.reports_thinking || !trim(m_reply.thoughts).empty() ||
         part_from_thoughts(m_reply.content).has_thoughts ||
         (m_reply.content.empty() && has_reached_limit());  // the tokens went somewhere
}

bool ReplyStream::has_reached_limit() const {
  return has_finish_reason() ? m_reply.finish_reason == "length"
                             : m_is_done && std::cmp_equal(m_reply.usage.reply_tokens, m_request.allowance());
}

/// Thoughts are the cause unless the answer itself has used up its share.
Failure ReplyStream::cut_off() const {
  const double answered = estimate_tokens(part_from_thoughts(m_reply.content).answer.value_or(""));
  if (has_thoughts() && answered < static_cast<double>(m_request.reply_tokens)) {
    return {Kind::thought_too_long, "the model used up its tokens on thinking"};
  }
  return {Kind::cut_off, "the reply was cut off at its token limit"};
}

Attempt<std::string> ReplyStream::conclude(const std::optional<Failure>& transport) const {
  if (m_failure || transport) {
    return tl::unexpected(m_failure ? *m_failure : *transport);
  }
  const bool has_ended = m_is_done || has_finish_reason();
  if (!has_ended && m_unread.empty() && m_dialect.ends_loops_silently()) {
    return failure(Kind::looped, "the model fell into a loop, and the server ended its reply");
  }
  if (!has_ended) {
    return m_unread.empty() ? failure(Kind::dropped, "the stream ended early")
                            : failure(Kind::rejected, "what the server sends is not a chat reply");
  }
  // An estimate can be well off, so only a count under half of it proves anything.
  const double expected = estimate_tokens(m_request.system) + estimate_tokens(m_request.user);
  const auto counted = static_cast<double>(m_reply.usage.prompt_tokens);
  if (m_dialect.may_truncate() && m_request.stage != "trial" && counted > 0 && counted < expected / 2) {
    return failure(
        Kind::too_long,
        fmt::format("the server read only {:.0f} of about {:.0f} prompt tokens; set 'context' to its real size",
                    counted, expected));
  }
  if (has_reached_limit()) {
    return tl::unexpected(cut_off());
  }
  if (is_one_of(m_reply.finish_reason, "content_filter error abort")) {
    return failure(Kind::malformed, "the server stopped the reply: " + m_reply.finish_reason);
  }
  const auto answer = part_from_thoughts(m_reply.content).answer;
  if (!answer || answer->empty()) {
    return failure(Kind::malformed, answer ? "the reply is empty" : "the model never closed its thoughts");
  }
  if (!has_finish_reason() && m_request.breaks_off && m_request.breaks_off(*answer)) {
    return failure(Kind::malformed, "the reply ends in mid-sentence, and the server does not say why");
  }
  return std::string(*answer);
}

}  // namespace tomeglot
