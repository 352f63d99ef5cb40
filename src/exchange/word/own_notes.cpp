#include "exchange/word/own_notes.hpp"

#include <algorithm>
#include <map>

#include "book/text_edits.hpp"
#include "exchange/word/alignment.hpp"
#include "exchange/word/labelled.hpp"

namespace tomeglot {

std::vector<WordParagraph> notes_of(const WordText& text) {
  std::vector<WordParagraph> notes;
  for (const WordParagraph& paragraph : text.paragraphs) {
    if (paragraph.note != 0 && (notes.empty() || notes.back().note != paragraph.note)) {
      notes.push_back(paragraph);
    } else if (paragraph.note != 0) {
      notes.back().styled.append(" ");
      notes.back().styled.append(paragraph.styled);
      notes.back().untracked += " " + paragraph.untracked;
    }
  }
  return notes;
}

std::set<size_t> new_notes(std::span<const WordParagraph> of_book, std::span<const WordParagraph> returned) {
  std::set<size_t> numbers;
  for (ParagraphMatch& match : align_paragraphs(of_book, returned)) {
    for (const size_t before : match.before) {
      const auto heir = std::ranges::max_element(match.after, {}, [&](size_t after) {
        return shared_weight(of_book[before].untracked, returned[after].untracked);
      });
      match.after.erase(heir, heir == match.after.end() ? heir : heir + 1);
    }
    std::ranges::for_each(match.after, [&](size_t after) { numbers.insert(returned[after].note); });
  }
  return numbers;
}

void fold_notes_in(WordText& text, const std::set<size_t>& numbers) {
  std::map<size_t, std::string> own;
  for (const WordParagraph& note : notes_of(text)) {
    if (numbers.contains(note.note)) {
      own[note.note] = without_labels(tagged_text_of(note.styled));
    }
  }
  std::erase_if(text.paragraphs, [&](const WordParagraph& paragraph) { return own.contains(paragraph.note); });
  for (WordParagraph& paragraph : text.paragraphs) {
    auto number = paragraph.marked_notes.begin();
    for (char& sign : paragraph.styled.text) {
      if (const auto note = sign == k_note_sign ? look_up(own, *number++) : std::nullopt) {
        sign = k_own_note_sign;
        paragraph.styled.notes.push_back(*note);
      }
    }
  }
}

}  // namespace tomeglot
