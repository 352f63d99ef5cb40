#pragma once

#include "manuscript/loose_blocks.hpp"
#include "text/bilingual_layout.hpp"

namespace tomeglot {

/// Moves each source block of a bilingual book from before its translation to where the layout has it.
void lay_out(std::vector<LooseBlock>& blocks, BilingualLayout layout);

/// Splits, joins and leaves out blocks where a person's marks say so. `glue` goes between two that are joined.
std::vector<LooseBlock> reshaped(std::vector<LooseBlock> blocks, std::string_view glue);

}  // namespace tomeglot
