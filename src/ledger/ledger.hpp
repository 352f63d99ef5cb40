#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "book/book.hpp"

// Every letter that a person sees in a book's file must be in a unit of that file, translated or skipped for a reason.
// The letters are found here a second time, from the bytes, by rules that share nothing with formats/ but zip, charsets
// and entities. So a reader that passes over `<figcaption>` cannot hide it.
//
// Comparing paragraphs or words was rejected: a reader may rightly join or split both.
namespace tomeglot {

/// A stretch of visible text that is in no unit.
struct UnreadText {
  std::string place;  ///< of its start, spelled as a unit's
  std::string excerpt;
  size_t letters = 0;
  int first_chapter = 0;  ///< it lies in this chapter, in the last, or between them
  int last_chapter = 0;
};

struct Ledger {
  size_t letters = 0;  ///< all that are visible
  std::vector<UnreadText> unread;

  size_t unread_letters() const;
};

/// `extension` names the format in which `book` was read from `bytes`, as ".fb2.zip" does. `encoding` may be empty.
Ledger make_ledger(std::string_view bytes, std::string_view extension, std::string_view encoding, const Book& book);

}  // namespace tomeglot
