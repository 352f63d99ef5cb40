#pragma once

#include "pipeline/stages/glossary.hpp"
#include "util/json.hpp"

// The part of the glossary stage in which the model says who is who. It only lists what the scan has got wrong, so a
// reply that says nothing leaves the scan's word standing.
namespace tomeglot {

/// The aliases that the model is shown, and may give to someone else.
std::vector<std::string> disputable_aliases(const GlossaryEntry& entry);

/// The properties that the reply's schema needs for it.
Json identity_fields(NameList names, std::span<const GlossaryEntry* const> settled);

/// `answers` are in step with `names`. An alias that is someone else is just taken out.
void read_identities(const Json& reply, NameList names, std::span<const GlossaryEntry* const> settled,
                     std::vector<NameAnswer>& answers);

}  // namespace tomeglot
