#pragma once

#include "container/tree_builder.hpp"

// The markup that plain text has by custom: Project Gutenberg's _italics_, and Aozora Bunko's ruby, 山《やま》 or
// ｜山《やま》, and notes for the typesetter, ［＃…］.
namespace tomeglot {

/// Heads the explanation of those marks, which runs to a line of hyphens.
constexpr std::string_view k_aozora_legend = "【テキスト中に現れる記号について】";

void add_plain_words(TreeBuilder& tree, std::string_view bytes, ByteRange paragraph);

bool is_marked_as_heading(std::string_view paragraph);

}  // namespace tomeglot
