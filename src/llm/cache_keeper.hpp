#pragma once

#include <map>

#include "llm/dialect.hpp"

namespace tomeglot {

/// Keeps each stage's system message in the cache of one slot of a llama-server.
///
/// Hybrid and sliding-window models rewind only to a checkpoint, and many builds make those only near the end of a
/// prompt. So a stage begins with a request for its *prefix*: its system message and one stray token.
/// When another stage takes the slot, the server saves the last prompt, but will not fetch a long one back for the sake
/// of its start. So a stage also ends with its prefix. The stray token keeps that from being dropped as a duplicate.
class CacheKeeper {
 public:
  /// A server with one slot is not told which: builds from before mid-2026 keep no prompts in RAM for a named slot.
  CacheKeeper(Connection connection, std::string model, std::optional<size_t> slot)
      : m_connection(std::move(connection)), m_model(std::move(model)), m_slot(slot) {}

  /// Calls `send`. What its prefixes had to read does not count as cached.
  ChatResult around(const ChatRequest& request, const Cancellation& cancellation,
                    const std::function<ChatResult()>& send);

 private:
  struct Prefix {
    std::string prompt;
    int64_t tokens = 0;
  };

  Attempt<Prefix*> prefix_for(const ChatRequest& request, const Cancellation& cancellation);
  /// Gives the number of tokens that were not in the cache.
  Attempt<int64_t> send_prefix(Prefix& prefix, const Cancellation& cancellation);

  Connection m_connection;
  std::string m_model;
  std::optional<size_t> m_slot;
  std::map<std::string, Prefix> m_prefixes;  ///< by system message
  Prefix* m_in_slot = nullptr;
  int m_failures = 0;  ///< in a row
};

}  // namespace tomeglot
