#pragma once

#include "pipeline/stages/stage_context.hpp"

namespace tomeglot {

/// Other words for a phrase of a translated paragraph. All three are without tags.
Question ask_for_variants(std::string source, std::string translation, std::string phrase);

/// Each once, and not the phrase itself. Empty if the reply has none that could take its place.
std::vector<std::string> read_variants(std::string_view reply, std::string_view phrase);

}  // namespace tomeglot
