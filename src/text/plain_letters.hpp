#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

/// The text without what only serves its typesetting: soft hyphens, characters of no width, marks of direction,
/// ligatures and other shapes of a letter. "ﬁn\u00ADal" is "final". A joiner stays where it is part of the spelling, as
/// in Persian or within an emoji. NFKC was rejected, as it also flattens what a reader sees: "…", "²", "！".
std::string plain_letters(std::string_view text);

/// Whether it has only white space and characters of no width.
bool shows_nothing(std::string_view text);

}  // namespace tomeglot
