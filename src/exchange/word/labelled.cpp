#include "exchange/word/labelled.hpp"

#include <utility>

#include "book/tags.hpp"
#include "container/codecs.hpp"
#include "formats/book_files.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

// A book may hold private characters too, but hardly these two with digits between them.
constexpr std::string_view k_label_start = "\U0010F7A6";
constexpr std::string_view k_label_end = "\U0010F7A7";

/// After the last word: writers look at how a text starts and ends, for a drop cap or the number of a note.
std::string labelled(const std::string& tagged, size_t unit) {
  size_t place = tagged.size();
  for (const Piece& piece : split_tags(tagged)) {
    if (const std::vector<std::string_view> words = split_words(piece.tag ? "" : piece.text); !words.empty()) {
      place = range_of(words.back(), tagged).end;
    }
  }
  return std::string(tagged).insert(place, fmt::format("{}{}{}", k_label_start, unit, k_label_end));
}

Block block_of_cell(std::string_view tagged, const Unit& unit, bool is_source) {
  Block block{.is_source = is_source, .cell = is_source ? Block::Cell::new_row : Block::Cell::new_cell};
  int emphasis = 0;
  int strength = 0;
  for (const Piece& piece : split_tags(tagged)) {
    const Look look{.emphasis = emphasis > 0, .strong = strength > 0};
    if (!piece.tag) {
      block.inlines.push_back({.text = std::string(piece.text), .look = look});
      continue;
    }
    const Code& code = unit.codes.at(piece.tag->number - 1);
    const int step = piece.tag->shape == Tag::Shape::opening ? 1 : -1;
    emphasis += code.meaning == Code::Meaning::emphasis ? step : 0;
    strength += code.meaning == Code::Meaning::strong ? step : 0;
    if (code.meaning == Code::Meaning::literal) {
      block.inlines.push_back({.text = code.text, .look = look});
    } else if (code.meaning == Code::Meaning::note_mark) {
      block.inlines.push_back({.text = "†", .look = {.raised = true}});
    }
  }
  return block;
}

/// A table for each chapter, as Word is slow with a long one.
Manuscript parallel_text(const Handout& handout, const Translations& translations) {
  const Book& book = handout.document.book();
  Manuscript manuscript{.title = tidy_line(handout.edition.name), .languages = handout.edition.languages};
  manuscript.uuid = uuid_for(fmt::format("{} {} table", manuscript.title, manuscript.languages.target.tag));
  int chapter = 0;
  for (size_t index = 0; index < book.units.size(); ++index) {
    const Unit& unit = book.units[index];
    if (!unit.skipped.empty()) {
      continue;
    }
    const bool starts_chapter = std::exchange(chapter, unit.chapter) != unit.chapter;
    if (starts_chapter) {
      const std::string title = fmt::format("{}. {}", chapter, book.chapters.at(chapter - 1));
      manuscript.chapters.push_back({{.kind = Block::Kind::heading, .level = 2, .inlines = {{.text = title}}}});
    }
    std::vector<Block>& blocks = manuscript.chapters.back();
    blocks.push_back(block_of_cell(unit.text, unit, true));
    blocks.back().cell = starts_chapter ? Block::Cell::new_table : Block::Cell::new_row;
    blocks.push_back(block_of_cell(translations[index].value_or(""), unit, false));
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
    if (unit.skipped.empty() && !(edition.bilingual && handout.text_of(index) == unit.text)) {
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
    if (const auto unit = parse_number<size_t>(digits); unit && rest.substr(digits.size()).starts_with(k_label_end)) {
      labels.push_back({*unit, {at, range_of(digits, text).end + k_label_end.size()}});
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
