#pragma once

#include "dispatch/run_report.hpp"
#include "project/report.hpp"
#include "serving/server_pool.hpp"
#include "translate/book_queue.hpp"
#include "translate/order.hpp"
#include "translate/progress_file.hpp"

namespace tomeglot {

struct Delivery {
  fs::path output;  ///< the book, or in glossary mode the glossary
  Report report;
  bool complete;                 ///< in the selected chapters
  std::optional<RunReport> run;  ///< if it asked a server
};

/// Translates books on the same servers.
class Translator {
 public:
  /// Checks all that does not depend on a book, so that such a mistake stops a queue before it starts.
  Translator(const Settings& settings, Observer& observer);

  /// Starts or resumes a book, writes it, and runs the hook for how it ended.
  /// The books of a queue overlap, each on its own thread, as far as their tickets allow.
  Delivery translate(const Order& order, QueueTicket& ticket);

 private:
  Delivery work_on(const Order& order, QueueTicket& ticket, Environment& variables);

  const Settings& m_settings;
  ProgressFile m_observer;
  ServerPool m_servers;
};

}  // namespace tomeglot
