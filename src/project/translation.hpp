#pragma once

#include "pipeline/prompts.hpp"
#include "project/progress_file.hpp"
#include "project/relay.hpp"
#include "project/report.hpp"
#include "project/run_report.hpp"
#include "project/server_pool.hpp"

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
  /// The books of a queue overlap, each on its own thread, as far as their batons allow.
  Delivery translate(const Order& order, Baton& baton);

 private:
  Delivery work_on(const Order& order, Baton& baton, Environment& facts);
  LanguagePair choose_languages(const Source& source, const std::optional<LanguagePair>& stored,
                                const fs::path& project) const;
  /// Settles where the project's names are kept. Returns that file.
  fs::path take_in_names(Project& project);

  const Settings& m_settings;
  ProgressFile m_observer;
  Language m_target;
  Prompts m_prompts;
  ServerPool m_servers;
};

}  // namespace tomeglot
