#pragma once

#include <span>
#include <vector>

#include "ledger/letters.hpp"
#include "util/diff.hpp"

// Strikes out the letters that a file and its units have in common, each once, so that a second "Yes." cannot stand in
// for a lost one. The surest matches go first: whole paragraphs in order, then ever shorter runs in any order.
//
// One diff of all the letters was rejected. It is not linear, and would take a text box that is read before its
// paragraph for a loss.
namespace tomeglot::ledger {

struct LetterRange {
  size_t begin;
  size_t end;

  size_t size() const { return end - begin; }
};

/// The letters of several texts in one row.
struct LetterRow {
  Letters letters;
  std::vector<LetterRange> pieces;  ///< one for each text

  void add(std::string_view text);
};

struct Match {
  std::vector<LetterRange> missing;  ///< of the visible letters, in order
  std::vector<CommonItem> anchors;   ///< visible pieces, each with the read one that is the same
};

/// The first `in_order` pieces of `read` are in the order of the file. The others may come from anywhere in it.
Match match_letters(LetterRow visible, LetterRow exempt, LetterRow read, size_t in_order);

}  // namespace tomeglot::ledger
