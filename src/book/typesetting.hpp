#pragma once

#include "book/book.hpp"
#include "text/typography.hpp"

namespace tomeglot {

/// Gives tagged text the quote marks, dashes and spacing of its language. Words and tags stay as they are.
///
///     "Come in," he said. "Read 'Emma'."   ->   — Come in, — he said. — Read «Emma».
///
/// Speech turns into dashes if the `source` opens with speech too, or if it is in foreign quote marks. Thoughts and
/// titles keep their marks.
std::string typeset(std::string_view tagged, std::string_view source, UnitRole role, const Typography& typography);

/// A translation that equals its source is left alone, so that its bytes are kept.
void typeset_all(Translations& translations, const Book& book, const Typography& typography);

}  // namespace tomeglot
