#pragma once

#include <set>

#include "book/book.hpp"
#include "manuscript/manuscript_builder.hpp"

namespace tomeglot {

/// What a book is to be written with.
struct Edition {
  Translations translations;
  LanguagePair languages;
  bool bilingual = false;
  std::string name;                            ///< the title, if the book has none
  ManuscriptBuilder::FileReader read_sibling;  ///< for the pictures of a page that is a file by itself
  BilingualLayout layout = BilingualLayout::source_first;
  std::optional<std::set<int>> chapters;  ///< if it is to have only these
  Credits credits;

  bool has_source_first() const { return layout != BilingualLayout::translation_first; }
  bool has_columns() const { return bilingual && layout == BilingualLayout::columns; }

  /// The two parts of a bilingual paragraph, in their order.
  std::string in_order(std::string_view source, std::string_view between, std::string_view translation) const {
    return std::string(has_source_first() ? source : translation)
        .append(between)
        .append(has_source_first() ? translation : source);
  }

  /// Whether lines that ran downwards must now run across.
  bool leaves_vertical_writing() const {
    return is_one_of(languages.source.code, "ja ko mn yue zh") && !is_one_of(languages.target.code, "ja yue zh");
  }
};

}  // namespace tomeglot
