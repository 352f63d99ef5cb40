#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

/// Gives their own brackets back to the tags that a model has spelled in another way:
///
///     【i1】  [/i1]  {x2/}  ＜a3＞  \<i1\>  <и1>
///
/// Such a spelling is a tag if the reply lacks one of `source` that fits it, or if it has a closing partner. So a
/// "(x2)" among the book's words stays as it is.
std::string with_tags_respelled(std::string_view reply, std::string_view source);

}  // namespace tomeglot
