#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "container/splice.hpp"

namespace tomeglot {

/// Each line is a paragraph, unless the text is hard-wrapped: then the lines of a paragraph go together.
/// The views leave out indents and line ends.
std::vector<std::string_view> split_paragraphs(std::string_view text);

/// Whether the text before a line's end looks complete.
bool looks_finished(std::string_view line);

/// At the end of the file, each after a blank line.
void append_paragraphs(Splicer& file, std::span<const std::string> paragraphs);

/// The first one in the text.
std::string_view line_end_of(std::string_view text);

}  // namespace tomeglot
