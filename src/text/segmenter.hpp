#pragma once

#include <string_view>

namespace tomeglot {

/// How many words ICU's dictionary of Chinese and Japanese cuts the text into. One that it does not know falls apart
/// into single characters.
size_t count_dictionary_words(std::string_view text);

}  // namespace tomeglot
