#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

/// Roughly how a word of any script sounds, in small Latin letters: "Philip" and "Филипп" are both "firip". Letters
/// that scripts confuse, such as l and r, are one.
std::string sound_of(std::string_view word);

/// Without its vowels, which change the most from one script to another.
std::string consonants_of(std::string_view sound);

/// Of two sounds, from 0 to 1.
double likeness_of_sounds(std::string_view first, std::string_view second);

}  // namespace tomeglot
