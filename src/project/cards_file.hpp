#pragma once

#include <vector>

#include "store/story.hpp"
#include "util/files.hpp"

namespace tomeglot {

/// A person's own facts about the characters. We never write this file, and it need not exist.
std::vector<StoryFact> read_cards(const fs::path& file, bool in_series);

}  // namespace tomeglot
