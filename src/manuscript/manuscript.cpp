#include "manuscript/manuscript.hpp"

#include <fmt/core.h>

#include "text/unicode.hpp"
#include "util/lists.hpp"

namespace tomeglot {
namespace {

template <typename StartsPart>
std::vector<Blocks> split_blocks(Blocks blocks, StartsPart starts_part) {
  std::vector<Blocks> parts;
  size_t start = 0;
  for (size_t next = 1; next <= blocks.size(); ++next) {
    if (next == blocks.size() || starts_part(blocks[next - 1], blocks[next])) {
      parts.push_back(blocks.subspan(start, next - start));
      start = next;
    }
  }
  return parts;
}

}  // namespace

std::string Block::text() const {
  std::string line;
  for (const Inline& each : inlines) {
    line += each.kind == Inline::Kind::text ? each.text : "";
    line += each.kind == Inline::Kind::line_break || each.kind == Inline::Kind::paragraph_break ? " " : "";
  }
  return tidy_line(line);
}

std::vector<Blocks> split_at_tables(Blocks blocks) {
  return split_blocks(blocks, [](const Block& last, const Block& next) {
    return last.cell == Block::Cell::none || next.cell == Block::Cell::none || next.cell == Block::Cell::new_table;
  });
}

std::vector<std::vector<Blocks>> rows_of(Blocks table) {
  const auto starts = [](Block::Cell least) {
    return [least](const Block& /*last*/, const Block& next) { return next.cell >= least; };
  };
  return transformed(split_blocks(table, starts(Block::Cell::new_row)),
                     [&](Blocks row) { return split_blocks(row, starts(Block::Cell::new_cell)); });
}

std::string file_name_of(const Manuscript& manuscript, size_t picture) {
  return fmt::format("picture-{}.{}", picture + 1, manuscript.pictures.at(picture).extension);
}

}  // namespace tomeglot
