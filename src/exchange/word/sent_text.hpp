#pragma once

#include "exchange/handout.hpp"
#include "exchange/word/paragraphs.hpp"

namespace tomeglot {

/// The part of a paragraph that shows one unit, or one part of a unit; or a paragraph that shows none.
struct UnitStretch {
  std::optional<size_t> unit;
  StyledText shown;
  bool is_later_part = false;
  bool is_joined = false;  ///< it is shown as running on from the stretch before
};

/// What the editor was given.
struct SentText {
  SentText(const Handout& handout, WordLayout layout);

  std::vector<WordParagraph> paragraphs;
  std::vector<std::vector<UnitStretch>> stretches;  ///< for each
  std::vector<WordParagraph> notes;                 ///< the book's own
  std::vector<WordComment> comments;                ///< those that the source has
};

}  // namespace tomeglot
