#pragma once

#include <span>
#include <string>

// What the lengths and the ends of lines say about them. Prose that a printer broke has even lines that stop anywhere;
// paragraphs are uneven and end with a stop; verse is short, or starts each line with a capital.
namespace tomeglot {

/// In columns, if the lines are those of a printed page. Else 0.
size_t printed_width(std::span<const std::string> lines);

/// Whether `next` goes on from `line`, where the printed width is `width`. With a width of 0, that is only a long
/// paragraph that the end of a page has cut in mid-sentence.
bool goes_on(std::string_view line, std::string_view next, size_t width);

/// Whether lines that are parted by line breaks are paragraphs of prose.
bool are_paragraphs(std::span<const std::string> lines);

/// Whether two neighbours among those are lines of a verse that the prose quotes.
bool are_lines_of_verse(std::string_view line, std::string_view next);

}  // namespace tomeglot
