#pragma once

#include <span>

#include "store/records.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// The words that a person has put in the place of the models' more than once, each with the word of the source that it
/// renders. That is the one which goes with them best in `book`, the translated paragraphs or a sample of them.
///
/// Punctuation, endings and the order of words teach nothing.
std::vector<WordChoice> find_word_choices(std::span<const EditedParagraph> edits, std::span<const Precedent> book,
                                          const LanguagePair& languages);

}  // namespace tomeglot
