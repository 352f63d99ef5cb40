#include "exchange/word/labelled.hpp"

#include <utility>

#include "book/own_marks.hpp"
#include "container/codecs.hpp"
#include "formats/book_files.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

// A book may hold private characters too, but hardly these two with digits between them.
constexpr std::string_view k_label_start = "\U0010F7A6";
constexpr std::string_view k_label_end = "\U0010F7A7";

/// It stands in the cell of a paragraph that is left out, so that the editor can write there.
constexpr std::string_view k_empty_cell = "∅";

std::string label_of(UnitLabel::Kind kind, size_t unit) {
  // The kind is a digit, as a letter could be taken for a drop cap.
  return fmt::format("{}{}{}{}", k_label_start, static_cast<int>(kind), unit, k_label_end);
}

/// After the last word of each part: writers look at how a text starts and ends, for a drop cap or the number of a
/// note.
std::string labelled(const std::string& tagged, size_t unit) {
  using enum UnitLabel::Kind;
  Splicer text(tagged);
  UnitLabel::Kind kind = first_part;
  std::optional<size_t> place;
  for (const Piece& piece : split_tags(tagged)) {
    const ByteRange range = range_of(piece.text, tagged);
    if (piece.text == k_paragraph_break) {
      text.insert(std::exchange(place, std::nullopt).value_or(range.begin - 1),
                  label_of(std::exchange(kind, later_part), unit));
    } else if (piece.text == k_joint) {
      text.insert(range.end, label_of(joint, unit));
    } else if (piece.text.starts_with(k_note_start)) {
      text.insert(range.end - k_note_end.size(), label_of(own_note, unit));
    } else if (const std::vector<std::string_view> words = split_words(piece.tag ? "" : piece.text); !words.empty()) {
      place = range_of(words.back(), tagged).end;
    }
  }
  text.insert(place.value_or(tagged.size()), label_of(kind, unit));
  return text.result();
}

/// Adds the paragraphs of a cell, and its translator's notes.
void add_cell(std::string_view tagged, const Unit& unit, std::vector<Block>& blocks, Manuscript& manuscript) {
  int emphasis = 0;
  int strength = 0;
  for (const Piece& piece : split_tags(tagged)) {
    const Look look{.emphasis = emphasis > 0, .strong = strength > 0};
    std::vector<Inline>& inlines = blocks.back().inlines;
    if (!piece.tag) {
      inlines.push_back({.text = std::string(piece.text), .look = look});
    } else if (piece.tag->shape != Tag::Shape::single) {
      const int step = piece.tag->shape == Tag::Shape::opening ? 1 : -1;
      emphasis += piece.tag->letter == 'i' ? step : 0;
      strength += piece.tag->letter == 'b' ? step : 0;
    } else if (piece.text == k_paragraph_break) {
      blocks.push_back({.cell = Block::Cell::same});
    } else if (piece.text.starts_with(k_note_start)) {
      inlines.push_back({.kind = Inline::Kind::note_mark, .index = manuscript.notes.size()});
      add_cell(text_of_note(piece), unit, manuscript.notes.emplace_back(1), manuscript);
    } else if (!piece.tag->is_own()) {
      const Code& code = unit.codes.at(piece.tag->number - 1);
      if (code.meaning == Code::Meaning::literal) {
        inlines.push_back({.text = code.text, .look = look});
      } else if (code.meaning == Code::Meaning::note_mark) {
        inlines.push_back({.text = "†", .look = {.raised = true}});
      }
    }
  }
}

/// A table for each chapter, as Word is slow with a long one.
Manuscript parallel_text(const Handout& handout, const Translations& translations) {
  const Book& book = handout.document.book();
  Manuscript manuscript{.title = tidy_line(handout.edition.name), .languages = handout.edition.languages};
  manuscript.uuid = uuid_for(fmt::format("{} {} table", manuscript.title, manuscript.languages.target.tag));
  int chapter = 0;
  for (size_t index = 0; index < book.units.size(); ++index) {
    const Unit& unit = book.units[index];
    if (!unit.skipped.empty() || !handout.includes(unit)) {
      continue;
    }
    const bool starts_chapter = std::exchange(chapter, unit.chapter) != unit.chapter;
    if (starts_chapter) {
      const std::string title = fmt::format("{}. {}", chapter, book.chapters.at(chapter - 1));
      manuscript.chapters.push_back({{.kind = Block::Kind::heading, .level = 2, .inlines = {{.text = title}}}});
    }
    std::vector<Block>& blocks = manuscript.chapters.back();
    blocks.push_back({.is_source = true, .cell = starts_chapter ? Block::Cell::new_table : Block::Cell::new_row});
    add_cell(unit.text, unit, blocks, manuscript);
    blocks.push_back({.cell = Block::Cell::new_cell});
    const std::string text = translations[index].value_or("");
    add_cell(is_left_out(text) ? labelled(std::string(k_empty_cell), index) : text, unit, blocks, manuscript);
  }
  return manuscript;
}

}  // namespace

std::string labelled_docx(const Handout& handout, WordLayout layout) {
  Edition edition = handout.edition;
  edition.bilingual = layout == WordLayout::bilingual;
  for (size_t index = 0; index < handout.units().size(); ++index) {
    // A bilingual book has no second paragraph for one that reads like its source.
    const Unit& unit = handout.units()[index];
    if (unit.skipped.empty() && !is_left_out(handout.text_of(index)) &&
        !(edition.bilingual && handout.text_of(index) == unit.text)) {
      edition.translations[index] = labelled(handout.text_of(index), index);
    }
  }
  return layout == WordLayout::table ? manuscript_as_docx(parallel_text(handout, edition.translations))
                                     : write_document(handout.document, edition, Format::docx).bytes;
}

std::vector<UnitLabel> find_labels(std::string_view text) {
  std::vector<UnitLabel> labels;
  for (size_t at = text.find(k_label_start); at != std::string_view::npos; at = text.find(k_label_start, at + 1)) {
    const std::string_view rest = text.substr(at + k_label_start.size());
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    const auto unit = digits.empty() ? std::nullopt : parse_number<size_t>(digits.substr(1));
    if (unit && rest.substr(digits.size()).starts_with(k_label_end)) {
      labels.push_back({*unit,
                        {at, range_of(digits, text).end + k_label_end.size()},
                        static_cast<UnitLabel::Kind>(digits[0] - '0')});
    }
  }
  return labels;
}

std::string without_labels(std::string_view text) {
  Splicer bare(text);
  for (const UnitLabel& label : find_labels(text)) {
    bare.replace(label.range, "");
  }
  return bare.result();
}

}  // namespace tomeglot
