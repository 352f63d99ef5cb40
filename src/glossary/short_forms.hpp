#pragma once

#include "glossary/entry.hpp"
#include "glossary/word_lists.hpp"

// A short form has no target in the file, so that it follows the name when that is changed. It is worked out here.
namespace tomeglot {

/// The words that make a name what it is: Voss in "Captain Voss", Бейкер in "Бейкер-стрит", cat in "black cat".
std::vector<std::string> telling_words(std::string_view name, const WordLists& lists);

/// The part of an alias that the entry's other names translate: `Voss = Восс` for "Captain Voss", from
/// `Mara Voss = Мара Восс`. Empty if their words do not pair up.
Alias translated_part(const GlossaryEntry& entry, std::string_view alias, const LanguagePair& languages);

/// Of the source or an alias. Empty unless all of it is known.
std::string target_of_spelling(const GlossaryEntry& entry, std::string_view spelling, const LanguagePair& languages);

}  // namespace tomeglot
