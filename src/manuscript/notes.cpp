#include "manuscript/notes.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

class NoteFinder {
 public:
  explicit NoteFinder(std::vector<LooseBlock>& blocks) : m_blocks(blocks), m_is_taken(blocks.size()) {
    for (size_t index = 0; index < blocks.size(); ++index) {
      for (const std::string& place : blocks[index].places) {
        m_extents.try_emplace(place, Extent{index}).first->second.end = index + 1;
      }
    }
  }

  std::vector<std::vector<LooseBlock>> take_out() {
    for (size_t index = 0; index < m_blocks.size(); ++index) {
      const bool is_shown = !m_is_taken[index] && !m_blocks[index].is_excluded;
      for (Inline& each : is_shown ? m_blocks[index].inlines : std::span<Inline>()) {
        if (!each.own_note.empty()) {
          each.index = m_notes.size();
          m_notes.push_back({{{.inlines = std::exchange(each.own_note, {})}}});
        } else if (each.kind == Inline::Kind::note_mark) {
          follow(each, index);
        }
      }
    }
    take_bare_headings();
    std::vector<LooseBlock> rest;
    for (size_t index = 0; index < m_blocks.size(); ++index) {
      if (!m_is_taken[index] && !m_blocks[index].is_excluded) {
        rest.push_back(std::move(m_blocks[index]));
      }
    }
    m_blocks = std::move(rest);
    return std::move(m_notes);
  }

 private:
  struct Extent {
    size_t begin = 0;
    size_t end = 0;
    std::optional<size_t> note;
  };

  static void demote(Inline& mark) {
    mark.look.raised = mark.is_declared;
    mark.kind = Inline::Kind::text;
  }

  /// A numeral in a list of contents looks like a mark too, but it follows no words and leads to a chapter.
  bool is_note(const Extent& extent, const Inline& mark, size_t marked) const {
    constexpr size_t k_longest_undeclared = 20;
    const auto taken = m_is_taken.begin();
    if (extent.begin <= marked || !contains(mark.link, "#") ||
        std::any_of(taken + static_cast<long>(extent.begin), taken + static_cast<long>(extent.end), std::identity())) {
      return false;
    }
    return mark.is_declared ||
           (&mark != m_blocks[marked].inlines.data() && m_blocks[extent.begin].level == 0 &&
            m_blocks[extent.begin].cell == Block::Cell::none && extent.end - extent.begin <= k_longest_undeclared &&
            has_letters(m_blocks[marked].text()));
  }

  void follow(Inline& mark, size_t marked) {
    const auto found = m_extents.find(mark.link);
    if (found == m_extents.end() || !(found->second.note || is_note(found->second, mark, marked))) {
      demote(mark);
      return;
    }
    Extent& extent = found->second;
    if (!extent.note) {
      extent.note = m_notes.size();
      m_notes.push_back(take(extent, mark.text, marked));
    }
    mark.index = *extent.note;
  }

  std::vector<LooseBlock> take(const Extent& extent, std::string_view label, size_t marked) {
    const auto leads_back = [&](const Inline& each) {
      const auto target = m_extents.find(each.link);
      return target != m_extents.end() && target->second.begin <= marked && marked < target->second.end;
    };
    std::vector<LooseBlock> note;
    for (size_t index = extent.begin; index < extent.end; ++index) {
      m_is_taken[index] = true;
      LooseBlock block = m_blocks[index];
      std::erase_if(block.inlines, [&](const Inline& each) {
        return each.is_bullet || (each.kind == Inline::Kind::note_mark && leads_back(each));
      });
      for (Inline& each : block.inlines) {
        if (each.kind == Inline::Kind::note_mark) {
          demote(each);
        }
      }
      const std::string text = block.text();
      const bool is_own_number = note.empty() && (trim(text, "[]. ") == trim(label, "[]. ") || block.level > 0) &&
                                 !has_letters(text) && index + 1 < extent.end;
      if (!is_own_number && (!block.inlines.empty() || block.cell != Block::Cell::none)) {
        note.push_back(as_part_of_note(std::move(block), note.empty()));
      }
    }
    return note.empty() ? std::vector<LooseBlock>(1) : note;
  }

  static LooseBlock as_part_of_note(LooseBlock block, bool is_first) {
    if (block.level > 0) {
      block.kind = Block::Kind::paragraph;
      block.level = 0;
    }
    if (is_first && !block.inlines.empty() && block.inlines[0].kind == Inline::Kind::text) {
      std::string& start = block.inlines[0].text;
      start.erase(0, start.starts_with(". ") ? 2 : std::min(start.find_first_not_of(' '), start.size()));
    }
    if (!block.inlines.empty()) {
      std::string& end = block.inlines.back().text;
      end.resize(end.find_last_not_of(' ') + 1);
    }
    return block;
  }

  /// "Endnotes", once the notes have gone.
  void take_bare_headings() {
    bool lost_prose = false;
    bool kept_prose = false;
    for (size_t index = m_blocks.size(); index-- > 0;) {
      const LooseBlock& block = m_blocks[index];
      if (m_is_taken[index]) {
        lost_prose = true;
      } else if (block.level > 0) {
        m_is_taken[index] = lost_prose && !kept_prose;
        lost_prose = m_is_taken[index] && index > 0 && m_blocks[index - 1].is_source && m_blocks[index - 1].level > 0;
        kept_prose = false;
      } else {
        kept_prose |= block.kind != Block::Kind::scene_break;
      }
      if (block.starts_file) {
        lost_prose = kept_prose = false;
      }
    }
  }

  std::vector<LooseBlock>& m_blocks;
  std::vector<bool> m_is_taken;
  std::unordered_map<std::string, Extent> m_extents;
  std::vector<std::vector<LooseBlock>> m_notes;
};

}  // namespace

std::vector<std::vector<LooseBlock>> take_out_notes(std::vector<LooseBlock>& blocks) {
  return NoteFinder(blocks).take_out();
}

}  // namespace tomeglot
