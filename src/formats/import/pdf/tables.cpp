#include <cmath>
#include <span>

#include "formats/import/pdf/lines.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// A table shows itself by wide gaps that end at the same place in lines near each other. Read across, the lines of
// its cells would be shuffled together.
namespace tomeglot::pdf {
namespace {

constexpr double k_deepest_indent = 2;  ///< of the first line of a cell, in ems

bool is_same_place(double first, double second) {
  return std::abs(first - second) < 1;
}

/// Where the cells after the first start, if this line is the first of a table.
std::vector<double> stops_from(std::span<const Line> lines) {
  constexpr size_t k_lines_searched = 15;
  std::vector<double> stops;
  const Line& first = lines[0];
  for (const Line::Gap& gap : first.gaps) {
    const auto has_it_too = [&](const Line& other) {
      return std::ranges::any_of(other.gaps, [&](const Line::Gap& each) {
        return is_same_place(each.end, gap.end) && std::max(each.width, gap.width) > 2 * first.size;
      });
    };
    const auto near = lines.subspan(1, std::min(lines.size() - 1, k_lines_searched));
    const auto next_across = std::ranges::find_if(near, [&](const Line& other) {
      return other.box.left < gap.end - k_deepest_indent * first.size && other.box.right > gap.end;
    });
    // Not the gap after the number of a list's item, or the dash of a speech.
    if (has_letters(first.text.substr(0, gap.offset)) && next_across != near.end() && has_it_too(*next_across)) {
      stops.push_back(gap.end);
    }
  }
  return stops;
}

Line part_of(const Line& line, size_t begin, size_t end) {
  Line part{line.page,
            line.column,
            line.box,
            line.size,
            line.first_word_width,
            line.first_word_width,
            line.text.substr(begin, end - begin)};
  part.drop_cap = begin == 0 ? line.drop_cap : "";
  size_t at = 0;
  for (const Inline& run : line.runs) {
    const size_t from = std::max(at, begin);
    const size_t to = std::min(at + run.text.size(), end);
    if (from < to) {
      part.runs.emplace_back(run).text = run.text.substr(from - at, to - from);
    }
    at += run.text.size();
  }
  return part;
}

class TableReader {
 public:
  TableReader(std::vector<double> stops, std::vector<Line>& output)
      : m_stops(std::move(stops)), m_cells(m_stops.size() + 1), m_output(output) {}

  /// Returns how many of the lines are the table's.
  size_t read(std::span<const Line> lines, double pitch) {
    size_t count = 0;
    for (; count < lines.size(); ++count) {
      const Line& line = lines[count];
      const bool is_close = count > 0 && line.box.top - lines[count - 1].box.top < 1.1 * pitch;
      const bool goes_on = is_close && !starts_with_capital(line.text) && is_letter(character_at(line.text, 0));
      std::vector<std::pair<size_t, Line>> parts = cut(line);
      const bool is_in_first_cell = parts[0].first == 0;
      if (is_in_first_cell && parts.size() == 1 && !(goes_on && line.box.right < m_stops[0])) {
        break;
      }
      if (is_in_first_cell && !goes_on) {
        end_row();
      }
      for (auto& [cell, part] : parts) {
        m_cells[cell].push_back(std::move(part));
      }
    }
    end_row();
    return count;
  }

 private:
  /// 0 if no later cell starts there.
  size_t cell_at(double place, double indent) const {
    const auto stop =
        std::ranges::find_if(m_stops, [&](double each) { return place > each - indent - 1 && place < each + 1; });
    return stop == m_stops.end() ? 0 : static_cast<size_t>(stop - m_stops.begin()) + 1;
  }

  std::vector<std::pair<size_t, Line>> cut(const Line& line) const {
    std::vector<std::pair<size_t, Line>> parts;
    size_t cell = cell_at(line.box.left, k_deepest_indent * line.size);
    size_t begin = 0;
    for (const Line::Gap& gap : line.gaps) {
      if (const size_t next = cell_at(gap.end, 0); next > cell) {
        parts.emplace_back(std::exchange(cell, next), part_of(line, begin, gap.offset));
        begin = gap.offset + 1;
      }
    }
    parts.emplace_back(cell, part_of(line, begin, line.text.size()));
    return parts;
  }

  void end_row() {
    for (std::vector<Line>& cell : m_cells) {
      for (Line& line : std::exchange(cell, {})) {
        line.cell = std::exchange(m_next, Block::Cell::same);
        m_output.push_back(std::move(line));
      }
      m_next = std::max(m_next, Block::Cell::new_cell);
    }
    m_next = std::max(m_next, Block::Cell::new_row);
  }

  std::vector<double> m_stops;
  std::vector<std::vector<Line>> m_cells;  ///< of the row
  Block::Cell m_next = Block::Cell::new_table;
  std::vector<Line>& m_output;
};

}  // namespace

void split_tables(PrintedText& text) {
  std::vector<Line> all = std::exchange(text.lines, {});
  for (std::span<Line> rest = all; !rest.empty();) {
    std::vector<double> stops = stops_from(rest);
    const size_t count = stops.empty() ? 0 : TableReader(std::move(stops), text.lines).read(rest, text.pitch);
    if (count == 0) {
      text.lines.push_back(std::move(rest[0]));
    }
    rest = rest.subspan(std::max<size_t>(count, 1));
  }
}

}  // namespace tomeglot::pdf
