#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "manuscript/manuscript.hpp"

// The proof that an import has lost nothing. Letters are counted, and words only name what is missing, as an import
// rightly joins and moves words: "remem-" and "bered" are all there in "remembered".
namespace tomeglot {

/// The words of `source` that `kept` has neither whole nor as spare letters. A number is a word if `counts_digits`.
std::vector<std::string> lost_words(std::string_view source, std::string_view kept, bool counts_digits);

/// `3 words are missing from the imported book: "and the clerk"`
std::string describe_loss(std::span<const std::string> words);

/// Calls `visit` with each block of the chapters and the notes.
template <typename Book, typename Visit>
void for_each_block(Book& manuscript, Visit visit) {
  for (auto* groups : {&manuscript.chapters, &manuscript.notes}) {
    for (auto& blocks : *groups) {
      for (auto& block : blocks) {
        visit(block);
      }
    }
  }
}

}  // namespace tomeglot
