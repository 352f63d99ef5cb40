#pragma once

#include <string_view>

// A repetition is a stretch made of one pattern, of up to 300 characters, at least four times over.
namespace tomeglot {

/// The length in characters of the longest repetition, or 0.
size_t longest_repetition(std::string_view text);

/// Whether `text` ends in a repetition of more than `limit` characters. Cheap enough to ask all through a stream.
bool ends_in_repetition(std::string_view text, size_t limit);

}  // namespace tomeglot
