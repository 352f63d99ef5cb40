#pragma once

#include "pipeline/prompts.hpp"
#include "project/report.hpp"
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
  bool complete;  ///< in the selected chapters
};

/// Translates books one after another with the same settings.
class Translator {
 public:
  /// Checks all that does not depend on a book, so that such a mistake stops a queue before it starts.
  Translator(const Settings& settings, Observer& observer);

  /// Starts or resumes a book, writes it, and runs the hook for how it ended.
  Delivery translate(const Order& order);

 private:
  Delivery work_on(const Order& order, Environment& facts);
  LanguagePair choose_languages(const Source& source, const std::optional<LanguagePair>& stored,
                                const fs::path& project) const;
  /// Settles where the project's names are kept. Returns that file.
  fs::path take_in_names(Project& project) const;

  const Settings& m_settings;
  Observer& m_observer;
  Language m_target;
  Prompts m_prompts;
  ServerPool m_servers;
};

}  // namespace tomeglot
