#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tomeglot {

/// Cuts tagged text into about `count` parts of like length: between sentences if it can, else between clauses,
/// words or characters. A pair of tags that is open at a cut is closed there and opened again in the next part.
std::vector<std::string> split_paragraph(std::string_view tagged, size_t count);

/// Joins such parts, or their translations, so that each pair is again opened and closed once.
std::string join_parts(std::span<const std::string> parts, std::string_view separator);

}  // namespace tomeglot
