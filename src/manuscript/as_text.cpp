#include <fmt/core.h>

#include "manuscript/manuscript.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Italics and bold are marked as Project Gutenberg's texts and Markdown do it.
std::string words_as_text(const Inline& each) {
  const std::string_view words = trim(each.text);
  const std::string mark = fmt::format("{}{}", each.look.strong ? "**" : "", each.look.emphasis ? "_" : "");
  if (mark.empty() || words.empty()) {
    return each.text;
  }
  return fmt::format("{}{}{}{}{}", each.text.starts_with(' ') ? " " : "", mark, words,
                     std::string(mark.rbegin(), mark.rend()), each.text.ends_with(' ') ? " " : "");
}

std::string block_as_text(const Block& block) {
  std::string text = block.kind == Block::Kind::scene_break ? "* * *" : "";
  for (const Inline& each : block.inlines) {
    switch (each.kind) {
      case Inline::Kind::text:
        text += block.level > 0 ? each.text : words_as_text(each);
        break;
      case Inline::Kind::line_break:
        text += block.cell == Block::Cell::none ? "\n" : " ";
        break;
      case Inline::Kind::picture:
        text += each.text.empty() ? "" : fmt::format("[{}]", each.text);
        break;
      case Inline::Kind::note_mark:
        text += fmt::format("[{}]", each.index + 1);
        break;
      default:
        break;
    }
  }
  return block.is_source ? "> " + replace_all(text, "\n", "\n> ") : text;
}

std::string cell_as_text(Blocks cell) {
  std::string text;
  for (const Block& block : cell) {
    text += (text.empty() ? "" : " ") + block_as_text(block);
  }
  return text;
}

std::string table_as_text(Blocks table) {
  return join(rows_of(table), "\n", [](const std::vector<Blocks>& row) { return join(row, " | ", cell_as_text); });
}

std::string blocks_as_text(Blocks blocks) {
  std::string text;
  for (const Blocks part : split_at_tables(blocks)) {
    const std::string next = part[0].cell == Block::Cell::none ? block_as_text(part[0]) : table_as_text(part);
    text += next.empty() ? "" : next + "\n\n";
  }
  return text;
}

}  // namespace

std::string manuscript_as_text(const Manuscript& manuscript) {
  std::string text;
  for (const Blocks chapter : manuscript.chapters) {
    const std::string next = blocks_as_text(chapter);
    text += text.empty() || next.empty() ? next : "\n" + next;
  }
  for (size_t index = 0; index < manuscript.notes.size(); ++index) {
    text += fmt::format("{}[{}] {}", index == 0 ? "\n" : "", index + 1, blocks_as_text(manuscript.notes[index]));
  }
  return fmt::format("{}\n", trim(text, "\n"));
}

}  // namespace tomeglot
