#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tomeglot::ledger {

/// Text with all taken out that a reader may change: spaces, marks, digits, case, accents and ligatures. "Ofﬁce, né"
/// gives "officene". A letter gives the same whatever stands beside it, so it does not matter where text is cut.
///
/// To halve the memory, a letter beyond the first plane keeps only 15 bits. None is below U+0041.
using Letters = std::u16string;

/// `offsets` gets the place in `text` of each letter.
Letters letters_of(std::string_view text, std::vector<uint32_t>* offsets = nullptr);

/// As a person counts them: a ligature or a Korean syllable is one.
size_t count_letters(std::string_view text);

}  // namespace tomeglot::ledger
