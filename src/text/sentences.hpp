#pragma once

#include <string_view>
#include <vector>

// A sentence ends at a stop and the marks that close after it, unless the next word is in lower case:
//
//     “Go!” cried Mr. Hyde. | “Now!”        — Иди! — сказал он. | — Скорее…        「行け。」と言った。|「早く」
//
// ICU says what is a stop, a bracket or a small letter, in every script. Its break iterator was rejected: it breaks
// after "Mr.", after “Go!” and inside 。「, but never at "…" or before a dash, so each answer would have to be redone.
namespace tomeglot {

/// Where each sentence but the first starts. Control characters are passed over, and part sentences as a space does.
std::vector<size_t> sentence_starts(std::string_view text);

/// Each with the space after it. The views point into `text`.
std::vector<std::string_view> sentences_in(std::string_view text);

/// Whether its last character is a letter, a digit or a comma.
bool ends_in_mid_sentence(std::string_view text);

/// Whether a case-folded word is one whose full stop ends no sentence. One list serves all languages, as novels mix
/// them.
bool is_abbreviation(std::string_view folded);

/// The same for a word as it is written, which may also be an initial.
bool is_abbreviation_or_initial(std::string_view word);

}  // namespace tomeglot
