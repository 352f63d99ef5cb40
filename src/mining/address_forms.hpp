#pragma once

#include <functional>

#include "alignment/aligner.hpp"
#include "glossary/glossary.hpp"

namespace tomeglot {

/// How one character addresses another by the end of the book.
struct AddressForm {
  std::string speaker;
  std::string listener;
  bool is_formal = false;
  size_t last_paragraph = 0;  ///< of the source, that shows it
};

/// The source says who speaks to whom, and the translation whether with ты or вы. `paragraphs` are pairs that have
/// been joined by paragraph. `narrator_at` names the one who says "I" in a paragraph, or nobody.
std::vector<AddressForm> find_address_forms(std::span<const AlignedPair> paragraphs, const Glossary& glossary,
                                            const LanguagePair& languages,
                                            const std::function<std::string(size_t)>& narrator_at);

}  // namespace tomeglot
