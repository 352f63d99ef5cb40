#pragma once

#include <unordered_map>

#include "formats/units/change.hpp"

namespace tomeglot {

/// Shows a tree as it would be with the changes made, for what is not written by splicing words into it.
class ChangeSet {
 public:
  /// They must outlive it.
  explicit ChangeSet(std::span<const Change> changes);

  XmlNode applied_to(const XmlNode& node) const;

  /// A block has several changes if line breaks part it into paragraphs.
  bool is_first_of_its_block(const Change& change) const {
    return m_first_of_block.at(change.passage.block) == &change;
  }

 private:
  void append(const Change& change, XmlNode& parent) const;

  std::unordered_map<const XmlNode*, const Change*> m_by_first_node;
  std::unordered_map<const XmlNode*, const Change*> m_first_of_block;
  std::unordered_multimap<const XmlNode*, const Change*> m_of_attributes;
};

}  // namespace tomeglot
