#pragma once

#include <string_view>
#include <vector>

namespace tomeglot {

/// For each offset in a text, the like place in its translation: in the same sentence if both have as many, and always
/// at the start of a word or at an end. It is a guess, for marks that no reader would see out of place.
std::vector<size_t> same_places(std::string_view source, std::string_view translation,
                                const std::vector<size_t>& offsets);

}  // namespace tomeglot
