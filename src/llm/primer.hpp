#pragma once

#include <map>

#include "llm/dialect.hpp"

namespace tomeglot {

/// Keeps each stage's system message in the cache of a llama-server with one slot.
///
/// Hybrid and sliding-window models rewind only to a checkpoint, and many builds make those only near the end of a
/// prompt. So a stage begins with a *bookmark*: a request for its system message and one stray token.
/// When another stage takes the slot, the server saves the last prompt, but will not fetch a long one back for the sake
/// of its start. So a stage also ends with its bookmark. The stray token keeps that from being dropped as a duplicate.
class Primer {
 public:
  Primer(const Connection& connection, std::string model) : m_connection(connection), m_model(std::move(model)) {}

  /// Calls `send`. What its bookmarks had to read does not count as cached.
  ChatResult around(const ChatRequest& request, const Cancellation& cancellation,
                    const std::function<ChatResult()>& send);

 private:
  struct Bookmark {
    std::string prompt;
    int64_t tokens = 0;
  };

  Attempt<Bookmark*> bookmark_for(const ChatRequest& request, const Cancellation& cancellation);
  /// Gives the number of tokens that were not in the cache.
  Attempt<int64_t> place(Bookmark& bookmark, const Cancellation& cancellation);

  const Connection& m_connection;
  std::string m_model;
  std::map<std::string, Bookmark> m_bookmarks;  ///< by system message
  Bookmark* m_in_slot = nullptr;
  int m_failures = 0;  ///< in a row
};

}  // namespace tomeglot
