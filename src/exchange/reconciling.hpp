#pragma once

#include <span>

#include "store/records.hpp"

// A file may be away for weeks while the project moves on. So there are three texts: the one that went out, the one
// that has come back, and the project's of today.
namespace tomeglot {

/// A text that a unit has had, as the book showed it. Revision 0 is its source.
struct PastText {
  enum class Author { model, this_file, someone_else };

  RevisionId revision = 0;
  std::string text;
  Author author = Author::model;
};

struct Reconciled {
  enum class Outcome {
    known,     ///< the project has had it since the export
    outdated,  ///< it is an earlier text, and nothing tells whether the editor chose it
    edit,
    combined,  ///< with the changes to other words that were made meanwhile
    conflict,  ///< someone else has changed the same words meanwhile
  };

  Outcome outcome;
  RevisionId parent = 0;  ///< of an edit
  std::string text;
};

/// `history` ends with today's text. If `starts_at_export`, it starts with the one that went out, and otherwise with
/// the source.
Reconciled reconcile(const std::string& returned, std::span<const PastText> history, bool starts_at_export);

}  // namespace tomeglot
