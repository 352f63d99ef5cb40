#pragma once

#include "glossary/entry.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// Where a person's entry has another target in `after` than in `before`, respells the `rows` of a model that hold that
/// name: `Dr. Watson = доктор Уотсон` follows `Watson = Ватсон`. The longer name wins in a text, so without this most
/// mentions would keep the old spelling. `rows` may be `after`.
void carry_into_longer_names(const std::vector<GlossaryEntry>& before, const std::vector<GlossaryEntry>& after,
                             std::vector<GlossaryEntry>& rows, const LanguagePair& languages);

}  // namespace tomeglot
