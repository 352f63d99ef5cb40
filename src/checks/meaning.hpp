#pragma once

#include "checks/checks.hpp"

// Whether a change to a translation may have changed what it says. Both texts are without tags.
namespace tomeglot {

/// Whether it denies, addresses or counts otherwise than before, or speaks of "she" for "he".
bool alters_a_fact(std::string_view before, std::string_view after, const Language& language);

/// Whether it does no such thing, or thereby comes closer to the source of `before`.
bool is_borne_out(const Sample& before, std::string_view after);

/// Whether it has gained or lost a word that says something, and not just changed its spelling or its ending.
bool is_reworded(std::string_view before, std::string_view after, const Language& language);

}  // namespace tomeglot
