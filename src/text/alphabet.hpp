#pragma once

#include <string>
#include <string_view>

#include "text/language.hpp"

namespace tomeglot {

/// The small letters that the language uses; the Latin ones if that is not known.
std::u32string alphabet_of(const Language& language);

char32_t to_lower(char32_t letter);
char32_t to_upper(char32_t letter);

bool is_right_to_left(char32_t character);

/// Makes one character of a letter and its accent (NFC), which is the form that models and dictionaries know.
std::string compose_accents(std::string_view text);

/// As UTF-8.
void append_character(std::string& text, char32_t character);

}  // namespace tomeglot
