#pragma once

#include <set>

#include "formats/units/change.hpp"

namespace tomeglot {

/// The blocks of a page that go, or run on from the one before, as a person has left out and joined paragraphs.
///
/// A block that holds a picture, a link or a link's target is only emptied, and so is the last of its kind in its
/// parent. Two blocks are joined only if they are of one kind, with nothing between them.
class BlockShapes {
 public:
  BlockShapes(const XmlNode& root, std::span<const Change> changes, std::string_view bytes);

  bool runs_on(const XmlNode& block) const { return m_joined.contains(&block); }

  /// `glue` goes between two paragraphs that are joined.
  void apply(Splicer& file, std::string_view glue) const;

 private:
  struct Cut {
    ByteRange range;
    bool is_joint = false;
    const XmlNode* block = nullptr;  ///< whose start tag goes
  };

  void find_among_children(const XmlNode& parent);
  void find_joined_lines(const Passage& first, const Passage& second);
  bool is_gap(ByteRange range) const { return range.begin <= range.end && trim(range.in(m_bytes)).empty(); }

  std::string_view m_bytes;
  std::set<const XmlNode*> m_to_leave_out;
  std::set<const XmlNode*> m_to_join;
  std::set<const XmlNode*> m_joined;
  std::vector<Cut> m_cuts;
};

}  // namespace tomeglot
