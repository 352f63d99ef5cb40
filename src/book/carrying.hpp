#pragma once

#include <span>
#include <vector>

#include "book/tag_repair.hpp"

namespace tomeglot {

/// Like `repair_tags`, for a person's text. Unlike a model, a person means it if they leave a pair empty, or write
/// `<em>`. Their own marks stay.
RepairedText with_sound_tags(std::string_view source, std::string_view text);

struct TranslatedText {
  std::string source;
  std::string text;
};

/// Makes the translation of some paragraphs fit those that stand in their place in another version of the book. No word
/// of it changes. Paragraphs that were joined get their texts joined, and one that was split gets its text cut between
/// sentences, so a piece may come out empty. Each piece has the tags of its new source.
std::vector<RepairedText> carry_translation(std::span<const TranslatedText> before, std::span<const std::string> after);

}  // namespace tomeglot
