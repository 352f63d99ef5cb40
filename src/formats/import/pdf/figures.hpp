#pragma once

#include <map>

#include "formats/import/pdf/pages.hpp"
#include "platform/files.hpp"

namespace tomeglot::pdf {

struct Figures {
  std::map<std::string, std::string> files;  ///< the bytes of those that stay
  size_t backgrounds = 0;                    ///< dropped: scanned pages, paper, rules, and what most pages repeat
  size_t left_out = 0;                       ///< unreadable, or past the limit on a book's size
};

/// Leaves on the pages only the pictures that belong in the book. Equal ones get the same file.
Figures choose_figures(std::vector<Page>& pages, const ScratchFolder& folder);

}  // namespace tomeglot::pdf
