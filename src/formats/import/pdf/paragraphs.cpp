#include "formats/import/pdf/paragraphs.hpp"

#include <cmath>

#include "formats/import/pdf/layout.hpp"
#include "formats/import/pdf/spelling.hpp"
#include "formats/units/headings.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot::pdf {
namespace {

void add_runs(Runs& runs, const Line& line, const Spelling& spelling) {
  if (!line.drop_cap.empty()) {
    const bool is_word = spelling.stands_alone(line.drop_cap, line.text);
    append_run(runs, line.drop_cap + (is_word ? " " : ""), line.runs[0].look, line.page);
  }
  for (const Inline& run : line.runs) {
    run.kind == Inline::Kind::text ? append_run(runs, run.text, run.look, line.page) : runs.push_back(run);
  }
}

void run_on(Runs& runs, const Line& last, const Line& next, const Spelling& spelling) {
  const Spelling::Joint joint = spelling.joint_between(last.text, next.text);
  if (joint == Spelling::Joint::space) {
    append_run(runs, " ", runs.back().look == next.runs[0].look ? next.runs[0].look : Look{}, last.page);
  } else if (std::string& text = runs.back().text; joint == Spelling::Joint::drop_hyphen && !text.empty()) {
    text.resize(start_of_character(text, text.size()));
  }
  add_runs(runs, next, spelling);
}

/// A picture, in the order of reading.
struct PlacedFigure {
  size_t page;
  const Figure* figure;

  bool comes_before(const Line& line) const {
    const bool is_in_later_column = line.column > 0 && figure->box.left > line.box.right && line.box.left >= 0;
    return page < line.page || (page == line.page && figure->box.top < line.box.top && !is_in_later_column);
  }
};

class BlockMaker {
 public:
  BlockMaker(const PrintedText& text, const std::vector<Page>& pages, const Spelling& spelling)
      : m_text(text), m_spelling(spelling), m_layout(measure_layout(text, pages)) {
    for (size_t index = 0; index < pages.size(); ++index) {
      for (const Figure& figure : pages[index].figures) {
        m_figures.push_back({index + 1, &figure});
      }
    }
    std::ranges::stable_sort(m_figures, {},
                             [](const PlacedFigure& each) { return std::pair(each.page, each.figure->box.top); });
    set_captions_aside();
  }

  std::vector<LooseBlock> make() {
    const std::vector<SetLine>& lines = m_layout.lines;
    for (size_t first = 0, end = 0; first < lines.size(); first = end) {
      add_pictures_before(lines[first].printed);
      LooseBlock block;
      add_runs(block.inlines, *lines[first].printed, m_spelling);
      for (end = first + 1; end < lines.size(); ++end) {
        const Break kind = break_before(m_layout, m_text, first, end);
        if (kind == Break::paragraph) {
          break;
        }
        if (kind == Break::line) {
          block.inlines.push_back({.kind = Inline::Kind::line_break});
          add_runs(block.inlines, *lines[end].printed, m_spelling);
        } else {
          run_on(block.inlines, *lines[end - 1].printed, *lines[end].printed, m_spelling);
        }
      }
      add(std::move(block), first, end);
    }
    add_pictures_before(nullptr);
    return std::move(m_blocks);
  }

 private:
  /// A picture may stand in mid-paragraph, and then follows the paragraph. Its caption must go with it.
  void set_captions_aside() {
    constexpr size_t k_longest_caption = 3;
    const std::vector<SetLine> lines = std::exchange(m_layout.lines, {});
    m_captions.resize(m_figures.size());
    size_t at = 0;
    for (size_t index = 0; index < m_figures.size(); ++index) {
      const PlacedFigure& placed = m_figures[index];
      for (; at < lines.size() && !placed.comes_before(*lines[at].printed); ++at) {
        m_layout.lines.push_back(lines[at]);
      }
      const auto is_caption = [&](const SetLine& line) {
        return line.printed->page == placed.page && line.printed->cell == Block::Cell::none &&
               !m_text.is_large(*line.printed) && (m_text.is_small(*line.printed) || m_layout.is_centred(line)) &&
               !looks_like_heading(line.printed->text);
      };
      size_t end = at;
      while (end < lines.size() && is_caption(lines[end]) && (end == at || !lines[end].follows_gap())) {
        ++end;
      }
      if (end > at && end - at <= k_longest_caption &&
          std::abs(lines[at].printed->box.top - placed.figure->box.bottom) < 2.5 * m_layout.em) {
        m_captions[index] = transformed(std::span(lines).subspan(at, end - at), &SetLine::printed);
        if (at = end; at < lines.size()) {
          m_layout.lines.emplace_back(lines[at++]).step = 0;
        }
      }
    }
    m_layout.lines.insert(m_layout.lines.end(), lines.begin() + static_cast<long>(at), lines.end());
  }

  /// All that are left, if there is no line.
  void add_pictures_before(const Line* line) {
    for (; m_placed < m_figures.size() && (line == nullptr || m_figures[m_placed].comes_before(*line)); ++m_placed) {
      m_blocks.push_back({{.inlines = {{.kind = Inline::Kind::picture, .link = m_figures[m_placed].figure->file}}}});
      const Line* last = nullptr;
      for (const Line* caption : m_captions[m_placed]) {
        last == nullptr ? add_runs(m_blocks.emplace_back().inlines, *caption, m_spelling)
                        : run_on(m_blocks.back().inlines, *last, *caption, m_spelling);
        last = caption;
      }
    }
  }

  bool is_heading(const Block& block, std::span<const SetLine> lines) const {
    constexpr size_t k_longest_title = 200;
    const std::string text = block.text();
    const bool is_in_contents = contains_any(text, {". . . .", "....."});
    const bool is_bold = std::ranges::all_of(block.inlines, [](const Inline& run) { return run.look.strong; });
    const bool stands_out = m_text.is_large(*lines[0].printed) ||
                            (is_bold && lines.size() == 1 && !lines[0].is_finished && lines[0].step > 1.5);
    return !is_in_contents && ((stands_out && count_characters(text) < k_longest_title) || looks_like_heading(text));
  }

  /// A blank line between two paragraphs, in a book that has none between the others.
  bool starts_scene(size_t first, size_t end) const {
    const std::vector<SetLine>& lines = m_layout.lines;
    return !m_layout.is_spaced && lines[first].step > 1.8 && m_follows_prose && end < lines.size() &&
           !lines[end].follows_gap() && !lines[end].starts_column();
  }

  void add(LooseBlock block, size_t first, size_t end) {
    const auto lines = std::span(m_layout.lines).subspan(first, end - first);
    const bool is_set_in = std::ranges::all_of(lines, [&](const SetLine& line) { return line.indent > m_layout.em; });
    if (lines[0].printed->cell != Block::Cell::none) {
      block.cell = lines[0].printed->cell;
    } else if (is_heading(block, lines)) {
      block.kind = Block::Kind::heading;
      block.level = 2;
      std::ranges::for_each(block.inlines, [](Inline& run) { run.look.strong = false; });
    } else if (is_set_in && std::ranges::count(block.inlines, Inline::Kind::line_break, &Inline::kind) > 0) {
      block.kind = Block::Kind::verse;
    } else {
      block.is_quoted = is_set_in && lines.size() > 1 && !m_layout.is_centred(lines.back());
    }
    const bool is_prose = block.kind == Block::Kind::paragraph && block.cell == Block::Cell::none &&
                          (!is_set_in || (lines.size() == 1 && m_layout.is_paragraph_indent(lines[0].indent)));
    if (is_prose && starts_scene(first, end)) {
      m_blocks.push_back({{.kind = Block::Kind::scene_break}});
    }
    m_follows_prose = is_prose && !lines[0].follows_gap();
    m_blocks.push_back(std::move(block));
  }

  const PrintedText& m_text;
  const Spelling& m_spelling;
  Layout m_layout;
  std::vector<PlacedFigure> m_figures;
  std::vector<std::vector<const Line*>> m_captions;  ///< for each figure
  size_t m_placed = 0;                               ///< figures
  bool m_follows_prose = false;
  std::vector<LooseBlock> m_blocks;
};

}  // namespace

std::vector<LooseBlock> blocks_of(PrintedText& text, const std::vector<Page>& pages) {
  split_tables(text);
  const Spelling spelling(text.lines);
  const std::vector<std::vector<Line>> notes = take_out_footnotes(text);
  std::vector<LooseBlock> blocks = BlockMaker(text, pages, spelling).make();
  for (size_t index = 0; index < notes.size(); ++index) {
    Runs& runs = blocks.emplace_back(LooseBlock{{}, {place_of_note(index)}, index == 0}).inlines;
    const Line* last = nullptr;
    for (const Line& line : notes[index]) {
      last == nullptr ? add_runs(runs, line, spelling) : run_on(runs, *last, line, spelling);
      last = &line;
    }
  }
  return blocks;
}

}  // namespace tomeglot::pdf
