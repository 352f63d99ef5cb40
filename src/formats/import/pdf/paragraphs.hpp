#pragma once

#include "formats/import/pdf/lines.hpp"
#include "manuscript/loose_blocks.hpp"

namespace tomeglot::pdf {

/// The headings, paragraphs, verse and pictures, and after them the footnotes. Each text run still has its page.
std::vector<LooseBlock> blocks_of(PrintedText& text, const std::vector<Page>& pages);

}  // namespace tomeglot::pdf
