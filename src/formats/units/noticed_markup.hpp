#pragma once

#include "formats/units/inline_text.hpp"

// A model translates whole words and sentences best, and each tag is one more thing for it to get wrong:
//
//     <span id="k1">Fran<font>ç</font>oise was </span><i>un</i>moved.   ->   Françoise was <i1>unmoved</i1>.
namespace tomeglot {

/// Leaves only the markup that a reader would notice, and none of it within a word. Of the rest, what a link may lead
/// to becomes unseen. `language` is the one that the text around declares.
void keep_noticed_markup(InlineText& inlines, std::string_view language);

}  // namespace tomeglot
