#pragma once

#include <span>

#include "glossary/tokens.hpp"

namespace tomeglot {

/// What one person says in a paragraph, without the narrator's words that break into it.
struct Utterance {
  std::vector<std::span<const Token>> parts;
  Gender speaker = Gender::unknown;  ///< by the verb of a tag such as "сказала она"
};

/// A paragraph that opens with a dash is one person's. In any other, a speech goes on only after a short tag. A part
/// that quotes somebody else is left out.
std::vector<Utterance> utterances_in(std::string_view paragraph, std::span<const Token> tokens, const WordLists& lists);

/// The polite "you" is also the plural, which shows in "вы оба" and "вы с Джейн".
bool is_said_to_several(std::span<const Token> part, size_t index, const WordLists& lists);

}  // namespace tomeglot
