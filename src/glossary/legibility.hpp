#pragma once

#include "glossary/files.hpp"

namespace tomeglot {

/// How sure we are of a file's letters.
enum class Decoding { certain, guessed, guessed_single_bytes };

/// Throws if the names are not in the scripts of their languages: `??????` from a code page that lacks the letters, or
/// Thai from a wrong guess at windows-1251. An odd name or two pass, unless the encoding is a guess.
void require_legible(const std::vector<GlossaryEntry>& entries, const GlossaryLanguages& languages, Decoding decoding,
                     std::string_view file);

}  // namespace tomeglot
