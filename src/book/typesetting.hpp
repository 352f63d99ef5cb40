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

/// Sets the dashes and quote marks that a person has typed since the text read `earlier`: a hyphen between spaces, a
/// straight mark, «a quotation «within» another». What they had left in another style stays so.
std::string typeset_changes(std::string_view typed, std::string_view earlier, const Typography& typography);

/// A translation that equals its source is left alone, so that its bytes are kept.
void typeset_all(Translations& translations, const Book& book, const Typography& typography);

}  // namespace tomeglot
