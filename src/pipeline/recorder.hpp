#pragma once

#include "pipeline/turn.hpp"
#include "store/store.hpp"

namespace tomeglot {

/// Makes a turn last: one transaction for each reply.
class Recorder {
 public:
  /// `log` is a file for prompts and replies, or empty.
  Recorder(Store& store, fs::path log) : m_store(store), m_log(std::move(log)) {}

  void record(const Turn& turn, const ChatRequest& request, const ChatResult& result);

 private:
  Store& m_store;
  fs::path m_log;
};

}  // namespace tomeglot
