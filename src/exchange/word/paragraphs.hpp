#pragma once

#include <vector>

#include "container/zip.hpp"
#include "exchange/retagging.hpp"

namespace tomeglot {

/// A paragraph of a Word file as it reads with every tracked change accepted.
struct WordParagraph {
  /// Text never moves from one to another.
  enum class Flow { body, first_column, notes };

  StyledText styled;
  std::string untracked;  ///< with those changes rejected, unless nothing would be left
  Flow flow = Flow::body;
  bool is_inset = false;             ///< it stands in a note or a text box
  ByteRange runs;                    ///< in the main part: its own, or those of the paragraph that it is an inset of
  size_t note = 0;                   ///< the one that it stands in, counted from 1
  std::vector<size_t> marked_notes;  ///< for each sign of a note in it
};

struct WordComment {
  std::string author;
  std::string text;
  std::string quote;
  size_t paragraph = 0;  ///< the one with its mark, or else the last before that
};

struct WordText {
  std::vector<WordParagraph> paragraphs;  ///< those with words; the notes come last, in the order of their marks
  std::vector<std::string> bookmarks;
  std::vector<WordComment> comments;
};

WordText read_word_text(const ZipArchive& archive);

}  // namespace tomeglot
