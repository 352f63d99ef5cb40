#include "formats/import/pdf/layout.hpp"

#include <cmath>
#include <map>

#include "formats/text/wrapping.hpp"

namespace tomeglot::pdf {
namespace {

using Column = std::span<SetLine>;

std::vector<Column> columns_of(std::vector<SetLine>& lines) {
  std::vector<Column> columns;
  for (auto first = lines.begin(); first != lines.end();) {
    const auto last = std::find_if(first, lines.end(), [&](const SetLine& line) {
      return line.printed->page != first->printed->page || line.printed->column != first->printed->column;
    });
    columns.emplace_back(first, last);
    first = last;
  }
  return columns;
}

/// Of the long lines that go on with a sentence, as only those are sure to start at the margin.
std::optional<double> margin_shown_by(Column column, double measure) {
  std::vector<double> starts;
  for (size_t index = 1; index < column.size(); ++index) {
    const Box& last = column[index - 1].printed->box;
    if (!column[index - 1].is_finished && last.width() > 0.9 * measure) {
      starts.push_back(column[index].printed->box.left);
    }
  }
  return starts.size() < 3 ? std::nullopt : std::optional(quantile_of(starts, 0.3, 0));
}

/// Columns of one kind have one measure. Their margins differ between left and right pages, and in a scan between any
/// two. A page of dialogue or a long quotation does not show its margin, and takes that of its like.
void place_in_columns(const std::vector<Column>& columns, double em) {
  std::vector<double> widths;
  std::vector<double> all_widths;
  for (const Column column : columns) {
    for (const SetLine& line : column) {
      all_widths.push_back(line.printed->box.width());
      widths.insert(widths.end(), line.is_finished ? 0 : 1, line.printed->box.width());
    }
  }
  const double measure = quantile_of(widths.size() < 20 ? all_widths : widths, 0.97, 0);
  const auto kind_of = [](Column column) { return std::pair(column[0].printed->page % 2, column[0].printed->column); };
  std::map<std::pair<size_t, int>, std::vector<double>> margins;
  for (const Column column : columns) {
    if (const auto margin = margin_shown_by(column, measure)) {
      margins[kind_of(column)].push_back(*margin);
    }
  }
  std::map<std::pair<size_t, int>, double> usual;
  for (auto& [kind, values] : margins) {
    usual[kind] = quantile_of(std::move(values), 0.5, 0);
  }
  for (const Column column : columns) {
    const auto starts = transformed(column, [](const SetLine& line) { return line.printed->box.left; });
    const auto ends = transformed(column, [](const SetLine& line) { return line.printed->box.right; });
    const double leftmost = std::ranges::min(starts);
    const auto own = margin_shown_by(column, measure);
    const bool is_full = own && std::ranges::max(ends) - *own > measure - em / 2;
    const double margin = is_full ? *own : look_up(usual, kind_of(column)).value_or(leftmost);
    for (SetLine& line : column) {
      line.indent = line.printed->box.left - margin;
      line.room = margin + measure - line.printed->box.right;
      line.measure = measure;
    }
  }
}

/// Text that flows round a picture has a narrower column, and the space that a picture takes is no gap.
void allow_for(const Box& picture, Column column, double em) {
  std::vector<SetLine*> beside;
  for (size_t index = 0; index < column.size(); ++index) {
    const Box& box = column[index].printed->box;
    if (box.bottom > picture.top && box.top < picture.bottom + em / 2 &&
        (box.left >= picture.right || box.right <= picture.left)) {
      beside.push_back(&column[index]);
    } else if (index > 0 && column[index - 1].printed->box.middle() < picture.top && box.middle() > picture.bottom) {
      column[index].step = 0;
    }
  }
  if (beside.size() > 1) {
    const double indent = std::ranges::min(transformed(beside, &SetLine::indent));
    const double room = std::ranges::min(transformed(beside, &SetLine::room));
    for (SetLine* line : beside) {
      line->indent -= indent;
      line->room -= room;
    }
  }
}

/// A short line that ends a sentence ends a paragraph, so the next one shows how paragraphs start.
void learn_habits(Layout& layout) {
  std::vector<double> indents;
  std::vector<double> rooms;
  size_t gaps = 0;
  for (size_t index = 1; index < layout.lines.size(); ++index) {
    const SetLine& last = layout.lines[index - 1];
    const SetLine& line = layout.lines[index];
    if (!last.is_finished) {
      rooms.push_back(last.room);
    } else if (last.room > line.printed->first_word_width + 2 * layout.em && !line.starts_column()) {
      indents.push_back(line.indent);
      gaps += line.follows_gap() ? 1 : 0;
    }
  }
  const double indent = quantile_of(indents, 0.5, 0);
  layout.indent = indent > layout.em / 2 ? indent : 0;
  layout.is_spaced = gaps * 2 > indents.size();
  layout.is_justified = quantile_of(rooms, 0.6, layout.em) < layout.em / 3;
}

}  // namespace

Layout measure_layout(const PrintedText& text, const std::vector<Page>& pages) {
  Layout layout{.em = text.size};
  for (const Line& line : text.lines) {
    layout.lines.push_back({.printed = &line, .is_finished = looks_finished(line.text)});
  }
  const std::vector<Column> columns = columns_of(layout.lines);
  std::map<bool, std::vector<Column>> by_width;
  for (const Column column : columns) {
    by_width[column[0].printed->column > 0].push_back(column);
  }
  for (const auto& [is_narrow, alike] : by_width) {
    place_in_columns(alike, layout.em);
  }
  for (const Column column : columns) {
    for (size_t index = 1; index < column.size(); ++index) {
      const Line& line = *column[index].printed;
      const double pitch = text.pitch * std::max(line.size / text.size, 1.0);
      column[index].step = (line.box.middle() - column[index - 1].printed->box.middle()) / pitch;
    }
    for (const auto& [box, file] : pages[column[0].printed->page - 1].figures) {
      allow_for(text.runs_from_right ? box.mirrored() : box, column, layout.em);
    }
  }
  learn_habits(layout);
  return layout;
}

}  // namespace tomeglot::pdf
