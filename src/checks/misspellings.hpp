#pragma once

#include "checks/renderings.hpp"

// How the name check finds a word that is nearly a name.
namespace tomeglot {

struct NearForm {
  std::string form;
  size_t distance;  ///< in letters
  size_t length;    ///< of the word that it is a form of
};

/// The most letters by which a word can differ from a name of this length, and still be meant as it.
size_t reach_of_misspelling(const Token& token, size_t length);

/// False if it is sure that no form is within reach. `letters` are the token's.
bool may_be_near(const Token& token, LetterSet letters, const ExpectedName& name);

/// A word that is left as the source has it is at distance 0.
std::optional<NearForm> nearest_form(const Token& token, const ExpectedName& name);

/// The stretches of `text` that are a character or two off `string`, those of its own length first. None overlap.
std::vector<std::string_view> find_near_strings(std::string_view text, std::string_view string);

}  // namespace tomeglot
