#pragma once

#include <string_view>

namespace tomeglot {

/// Whether ICU's dictionary of Chinese and Japanese takes the text for a single word.
bool is_dictionary_word(std::string_view text);

}  // namespace tomeglot
