#pragma once

#include "formats/import/loaded_book.hpp"
#include "formats/import/pdf/figures.hpp"
#include "formats/import/pdf/lines.hpp"

// What the user is told of a PDF. The remarks do not yet name the file.
namespace tomeglot::pdf {

/// A second reading of the PDF, which has passed through none of our code. A form feed ends each page.
struct PlainText {
  std::string all;
  std::string without_slanted;
};

/// Counts what was dropped, and reports each page whose words are neither dropped nor in the finished book.
std::vector<SourceRemark> account_for(const PlainText& plain, const Manuscript& book, std::vector<Dropped> dropped,
                                      const Figures& figures);

/// What no count of words can see: text that the PDF does not hold as text.
void tell_of_unreadable(const std::vector<Page>& pages, const std::vector<bool>& has_text,
                        std::vector<SourceRemark>& remarks);

}  // namespace tomeglot::pdf
