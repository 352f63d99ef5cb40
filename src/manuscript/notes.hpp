#pragma once

#include "manuscript/loose_blocks.hpp"

namespace tomeglot {

/// Moves what the note marks lead to out of the text, without its own number and its link back, and gives each mark
/// the index of its note. A mark that leads to no note becomes a link.
std::vector<std::vector<LooseBlock>> take_out_notes(std::vector<LooseBlock>& blocks);

}  // namespace tomeglot
