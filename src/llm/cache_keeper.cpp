#include "llm/cache_keeper.hpp"

#include <algorithm>
#include <utility>

namespace tomeglot {
namespace {

// After so many, the server lacks the routes or keeps no checkpoints.
constexpr int k_most_failures = 3;

// Even a prefix that is in the cache has these read again, and so has the request after it.
constexpr int64_t k_tokens_after_checkpoint = 4;

}  // namespace

ChatResult CacheKeeper::around(const ChatRequest& request, const Cancellation& cancellation,
                               const std::function<ChatResult()>& send) {
  if (request.stage == "trial" || m_failures >= k_most_failures) {
    m_in_slot = nullptr;
    return send();
  }
  const auto prefix = prefix_for(request, cancellation);
  const Attempt<int64_t> read = prefix.and_then([&](Prefix* own) {
    Prefix* other = std::exchange(m_in_slot, nullptr);
    if (other == own) {
      return Attempt<int64_t>(0);
    }
    return (other != nullptr ? send_prefix(*other, cancellation) : 0).and_then([&](int64_t /*a few*/) {
      return send_prefix(*own, cancellation);
    });
  });

  ChatResult result = send();
  if (Usage& usage = result.usage; usage.prompt_tokens > 0) {
    const bool has_hit = read && usage.cached_tokens >= (*prefix)->tokens / 2;
    m_in_slot = has_hit ? *prefix : nullptr;
    m_failures = has_hit ? 0 : m_failures + 1;
    usage.cached_tokens -= std::min(usage.cached_tokens, read ? *read : 0);
  }
  return result;
}

Attempt<CacheKeeper::Prefix*> CacheKeeper::prefix_for(const ChatRequest& request, const Cancellation& cancellation) {
  if (const auto known = m_prefixes.find(request.system); known != m_prefixes.end()) {
    return &known->second;
  }
  // Where the user's message goes in the template, this stands out.
  constexpr std::string_view k_mark = "~bookmark~";
  const Json body = {{"messages", chat_messages({.system = request.system, .user = std::string(k_mark)})},
                     {"chat_template_kwargs", {{"enable_thinking", request.options.thinking}}},
                     {"model", m_model}};
  return m_connection.ask("/apply-template", body, cancellation).and_then([&](const Json& reply) -> Attempt<Prefix*> {
    const std::string prompt = text_of(member(reply, "prompt"));
    const size_t at = prompt.rfind(k_mark);
    if (at == std::string::npos) {
      return failure(Failure::Kind::malformed, "the template drops the message");
    }
    return &(m_prefixes[request.system] = {prompt.substr(0, at + 1)});
  });
}

Attempt<int64_t> CacheKeeper::send_prefix(Prefix& prefix, const Cancellation& cancellation) {
  // With a reply of one token the slot would hold just the prompt, and b9222 aborts if a hybrid model gets that again.
  // The grammar keeps the reply from being half a character, which the server takes for an error.
  Json body = {{"prompt", prefix.prompt},
               {"n_predict", 2},
               {"cache_prompt", true},
               {"grammar", "root ::= [a-z]+"},
               {"model", m_model}};
  if (m_slot) {
    body["id_slot"] = *m_slot;
  }
  return m_connection.ask("/completion", body, cancellation, {"X-Tomeglot-Stage: trial"}).map([&](const Json& reply) {
    const int64_t read = integer_of(member(member(reply, "timings"), "prompt_n"));
    prefix.tokens = read + integer_of(member(member(reply, "timings"), "cache_n"));
    return std::max<int64_t>(read - k_tokens_after_checkpoint, 0);
  });
}

}  // namespace tomeglot
