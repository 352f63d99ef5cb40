#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

/// Takes out of a paragraph what is sure to be the model's own: Markdown, HTML, escapes, unseen characters, and an
/// emoji after a sentence. It also reads tags in other brackets, and marks a line of speech that has lost its marks.
///
///     **Никогда** 【i1】больше【/i1】. 😊   ->   Никогда <i1>больше</i1>.
///
/// No word is lost. What may be meant is left for the `additions` check. Whatever `source` has stays, and so does what
/// the text had `before`, which may be a person's. A draft has no text before it.
std::string clean_reply(std::string_view reply, std::string_view source, std::string_view before = {});

}  // namespace tomeglot
