#pragma once

#include <span>
#include <string>
#include <vector>

// Finds the paragraphs of one version of a book in another: first by their wording and their neighbours, and then the
// rest by likeness and place. Unlike a line diff, this follows chapters that have moved, and takes linear time even on
// two unrelated books.
namespace tomeglot {

/// A run of known paragraphs, and the run that they have become. One of the two has just one paragraph.
struct MatchedParagraphs {
  size_t known = 0;
  size_t fresh = 0;
  size_t known_count = 1;
  size_t fresh_count = 1;
  bool has_same_wording = false;  ///< one paragraph, in which at most the looks have changed

  bool operator==(const MatchedParagraphs&) const = default;
};

/// In the order of `fresh`. No paragraph is in two matches. Both lists are tagged text.
std::vector<MatchedParagraphs> match_paragraphs(std::span<const std::string> known, std::span<const std::string> fresh);

}  // namespace tomeglot
