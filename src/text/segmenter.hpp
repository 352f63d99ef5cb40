#pragma once

#include <string_view>

namespace tomeglot {

/// The length in characters of the word that the text starts with, by ICU's dictionary of Chinese and Japanese. A word
/// that it does not know falls apart.
size_t length_of_first_word(std::string_view text);

}  // namespace tomeglot
