#include "manuscript/reshaping.hpp"

#include <algorithm>
#include <utility>

namespace tomeglot {
namespace {

using Cell = Block::Cell;

bool is_running_text(const Block& block) {
  return block.kind == Block::Kind::paragraph && !block.is_source;
}

class Reshaper {
 public:
  explicit Reshaper(std::string_view glue) : m_glue(glue) {}

  void add(LooseBlock block) {
    std::vector<Inline> inlines = std::exchange(block.inlines, {});
    const auto shows_nothing = [](const Inline& each) { return each.kind == Inline::Kind::omission || each.is_bullet; };
    block.places.insert(block.places.end(), m_orphans.begin(), m_orphans.end());
    block.starts_file |= std::exchange(m_starts_file, false);
    m_orphans.clear();
    if (!inlines.empty() && block.cell <= Cell::same && std::ranges::all_of(inlines, shows_nothing)) {
      m_orphans = std::move(block.places);
      m_starts_file = block.starts_file;
      return;
    }
    if (!inlines.empty() && inlines[0].kind == Inline::Kind::joint && can_run_on(block)) {
      std::ranges::move(block.places, std::back_inserter(m_blocks.back().places));
      m_blocks.back().inlines.push_back({.text = m_glue});
    } else {
      m_blocks.push_back(std::move(block));
    }
    for (Inline& each : inlines) {
      add(std::move(each));
    }
  }

  std::vector<LooseBlock> finish() { return std::move(m_blocks); }

 private:
  bool can_run_on(const LooseBlock& block) const {
    return !m_blocks.empty() && is_running_text(m_blocks.back()) && is_running_text(block) && !block.starts_file &&
           block.cell == std::min(m_blocks.back().cell, Cell::same);
  }

  void add(Inline each) {
    using enum Inline::Kind;
    LooseBlock& block = m_blocks.back();
    const bool starts_line = !block.inlines.empty() && block.inlines.back().kind == line_break;
    if (each.kind == paragraph_break && is_running_text(block)) {
      m_blocks.push_back({{.is_quoted = block.is_quoted, .cell = std::min(block.cell, Cell::same)}});
    } else if (each.kind == paragraph_break) {
      block.inlines.push_back({line_break});
    } else if (each.kind == joint && starts_line) {
      block.inlines.back() = {.text = m_glue};
    } else if (each.kind == omission && starts_line) {
      block.inlines.pop_back();
    } else if (each.kind != joint && each.kind != omission) {
      block.inlines.push_back(std::move(each));
    }
  }

  std::string m_glue;
  std::vector<LooseBlock> m_blocks;
  std::vector<std::string> m_orphans;  ///< the places in a block that is left out: links to them lead to the next
  bool m_starts_file = false;
};

}  // namespace

void lay_out(std::vector<LooseBlock>& blocks, BilingualLayout layout) {
  size_t end_of_table = SIZE_MAX;
  for (size_t index = 0; index + 1 < blocks.size(); ++index) {
    LooseBlock& source = blocks[index];
    LooseBlock& translation = blocks[index + 1];
    if (!source.is_source || translation.is_source) {
      continue;
    }
    if (layout == BilingualLayout::translation_first) {
      std::swap(source.cell, translation.cell);
      std::swap(source.starts_file, translation.starts_file);
      std::swap(source, translation);
    } else if (layout == BilingualLayout::columns && source.cell == Cell::none && source.level == 0) {
      source.cell = index == end_of_table && !source.starts_file ? Cell::new_row : Cell::new_table;
      translation.cell = Cell::new_cell;
      end_of_table = index + 2;
    }
    ++index;
  }
}

std::vector<LooseBlock> reshaped(std::vector<LooseBlock> blocks, std::string_view glue) {
  Reshaper reshaper(glue);
  for (LooseBlock& block : blocks) {
    reshaper.add(std::move(block));
  }
  return reshaper.finish();
}

}  // namespace tomeglot
