#pragma once

#include <vector>

#include "llm/chat.hpp"

namespace tomeglot {

using Tokens = std::vector<int64_t>;

/// By the server's own clock. To average them, add them up: the rate of a short reply means nothing.
struct Timing {
  int64_t cached = 0;
  int64_t read = 0;
  double read_seconds = 0;
  int64_t written = 0;
  double write_seconds = 0;
  int64_t drafted = 0;
  int64_t accepted = 0;

  Timing& operator+=(const Timing& other);

  /// In tokens a second.
  double prefill() const { return static_cast<double>(read) / std::max(read_seconds, 1e-6); }
  double decode() const { return static_cast<double>(written) / std::max(write_seconds, 1e-6); }

  /// The share of drafted tokens that were kept.
  std::optional<double> acceptance() const;
};

Timing total_of(const std::vector<Timing>& runs);

struct TimedRequest {
  Tokens prompt;
  size_t reply_tokens = 1;
  bool may_stop = false;  ///< if not, the model cannot end its reply early
  bool use_cache = true;
  uint32_t seed = 1;
  Sampling sampling;
  std::optional<int64_t> slot;
};

/// Times a llama-server. It works in tokens, so that a prompt has exactly the length asked for.
/// llama-bench was rejected: it cannot speculate, and does not reach a server on another machine.
class Meter {
 public:
  /// A request fails after `patience` without progress.
  Meter(Endpoint endpoint, Seconds patience, const Cancellation& cancellation)
      : m_endpoint(std::move(endpoint)), m_patience(patience), m_cancellation(cancellation) {}

  Attempt<Tokens> tokenize(std::string_view text, bool starts_prompt = false) const;

  /// The two messages in the model's chat template, with thinking off.
  Attempt<std::string> render(const std::string& system, const std::string& user) const;

  Attempt<Timing> time(const TimedRequest& request) const;

  /// Has the lowest slots read their prompts one after the other, and then write side by side. The reading is that of
  /// the first prompt, and the writing that of all together.
  Attempt<Timing> time_together(std::vector<TimedRequest> requests) const;

 private:
  Endpoint m_endpoint;
  Seconds m_patience;
  const Cancellation& m_cancellation;
};

/// `count` tokens from `start` on, going round as often as it takes.
Tokens cycle(const Tokens& tokens, size_t start, size_t count);

}  // namespace tomeglot
