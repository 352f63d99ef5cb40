#pragma once

#include <string>

#include "text/language.hpp"

namespace tomeglot {

/// How a language prints its punctuation. docs/books.md describes the settings for it.
struct Typography {
  std::string quotes;         ///< four marks: outer opening and closing, inner opening and closing
  std::string dialogue_dash;  ///< opens a line of speech, with its space; empty where speech is quoted
  std::string dash;           ///< parts a sentence, with its spaces; empty to leave dashes alone
  std::string spaced_marks;   ///< those that a no-break space parts from their word
  std::string_view thinking;  ///< what shows in a tag that it follows a thought, with "|" between
};

/// Our own data where we have some, and otherwise the quote marks of the Unicode locale data.
Typography typography_of(const Language& language);

}  // namespace tomeglot
