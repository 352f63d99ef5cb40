#pragma once

#include "dispatch/run_report.hpp"
#include "pipeline/prompting/prompts.hpp"
#include "project/report.hpp"
#include "serving/server_pool.hpp"
#include "translate/book_queue.hpp"
#include "translate/progress_file.hpp"

namespace tomeglot {

/// One book to translate, and where its work goes.
struct Order {
  fs::path book;
  fs::path project;  ///< empty for BOOK.LANG.tomeglot beside the book
  fs::path output;   ///< empty for BOOK.LANG.epub, or the like, beside the book
};

struct Delivery {
  fs::path output;  ///< the book, or in glossary mode the glossary
  Report report;
  bool complete;                 ///< in the selected chapters
  std::optional<RunReport> run;  ///< if it asked a server
};

/// Translates books with the same settings and the same servers.
class Translator {
 public:
  /// Checks all that does not depend on a book, so that such a mistake stops a queue before it starts.
  Translator(const Settings& settings, Observer& observer);

  /// Starts or resumes a book, writes it, and runs the hook for how it ended.
  /// The books of a queue overlap, each on its own thread, as far as their tickets allow.
  Delivery translate(const Order& order, QueueTicket& ticket);

 private:
  Delivery work_on(const Order& order, QueueTicket& ticket, Environment& variables);
  LanguagePair choose_languages(const Source& source, const std::optional<LanguagePair>& stored,
                                const fs::path& project) const;

  const Settings& m_settings;
  ProgressFile m_observer;
  Language m_target;
  Prompts m_prompts;
  ServerPool m_servers;
};

}  // namespace tomeglot
