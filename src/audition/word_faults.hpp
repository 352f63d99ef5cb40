#pragma once

#include "audition/faults.hpp"

// The faults that need to know a language. Each function returns every way to plant one.
namespace tomeglot {

using SpoiledTexts = std::vector<std::string>;

SpoiledTexts flip_negation(const FaultSite& site, const SpareWords& spares);
SpoiledTexts change_number(const FaultSite& site, const SpareWords& spares);
SpoiledTexts change_name(const FaultSite& site, const SpareWords& spares);

/// "он сказал" becomes "она сказала", which only the source shows to be wrong.
SpoiledTexts change_gender(const FaultSite& site, const SpareWords& spares);

/// "он сказал" becomes "он сказала".
SpoiledTexts break_agreement(const FaultSite& site, const SpareWords& spares);

/// Views into the text: the glossary's names, and the words that only a name would explain the capital of.
std::vector<std::string_view> names_at(const FaultSite& site);

}  // namespace tomeglot
