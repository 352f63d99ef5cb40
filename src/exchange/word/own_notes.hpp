#pragma once

#include <set>
#include <span>

#include "exchange/word/paragraphs.hpp"

// Word has one kind of footnote. The book's own are paragraphs with a source; a translator's belongs to its mark.
namespace tomeglot {

/// Each note of a file as one paragraph.
std::vector<WordParagraph> notes_of(const WordText& text);

/// The numbers of the `returned` notes that answer to none of the book's.
std::set<size_t> new_notes(std::span<const WordParagraph> of_book, std::span<const WordParagraph> returned);

/// Makes these notes the translator's: their paragraphs go, and their words travel with their marks.
void fold_notes_in(WordText& text, const std::set<size_t>& numbers);

}  // namespace tomeglot
