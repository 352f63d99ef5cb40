#pragma once

#include "glossary/entry.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// Carries what the user has changed between `before` and `after` into the `rows` that depend on it. `rows` may be
/// `after`.
///
/// A new target reaches the model's rows that hold the name: `Dr. Watson = доктор Уотсон` follows `Watson = Ватсон`.
/// The longer name wins in a text, so without this most mentions would keep the old spelling. It also reaches the same
/// word in all the names of that person, whoever wrote them. A new gender reaches the model's rows of that person.
void carry_changes(const std::vector<GlossaryEntry>& before, const std::vector<GlossaryEntry>& after,
                   std::vector<GlossaryEntry>& rows, const LanguagePair& languages);

}  // namespace tomeglot
