#include "formats/units/block_shapes.hpp"

#include <algorithm>
#include <utility>

#include "formats/html/xml_syntax.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool is_plain_paragraph(const XmlNode& node) {
  return is_one_of(node.name, "blockquote div p") && !node.has_attribute(k_stands_alone) && !node.children.empty() &&
         std::ranges::all_of(node.children, is_inline);
}

bool has_more_than_words(const XmlNode& node) {
  return is_link_target(node) || is_one_of(node.name, "a audio img math object svg video") ||
         node.has_attribute(k_is_control) || std::ranges::any_of(node.children, has_more_than_words);
}

/// A block of Markdown has no tags, and knows its bytes only by its children.
ByteRange bytes_of_block(const XmlNode& block, ByteRange XmlNode::* part) {
  const bool has_no_tags = block.start_tag().empty() && !block.children.empty();
  return has_no_tags ? ByteRange{block.children.front().range.begin, block.children.back().range.end} : block.*part;
}

}  // namespace

BlockShapes::BlockShapes(const XmlNode& root, std::span<const Change> changes, std::string_view bytes)
    : m_bytes(bytes) {
  const Passage* previous = nullptr;
  for (const Change& change : changes) {
    const Passage& passage = change.passage;
    if (passage.nodes.empty() || passage.is_inset) {
      continue;
    }
    if (change.is_left_out && passage.fills_block) {
      m_to_leave_out.insert(passage.block);
    } else if (change.is_joined && previous != nullptr && previous->block == passage.block) {
      find_joined_lines(*previous, passage);
    } else if (change.is_joined) {
      m_to_join.insert(passage.block);
    }
    previous = &passage;
  }
  if (!m_to_leave_out.empty() || !m_to_join.empty()) {
    find_among_children(root);
  }
}

/// Paragraphs that only `<br>` parts.
void BlockShapes::find_joined_lines(const Passage& first, const Passage& second) {
  const ByteRange between{range_of(first, m_bytes).end, range_of(second, m_bytes).begin};
  size_t passed = between.begin;
  for (const XmlNode& node : first.block->children) {
    if (node.name == "br" && !node.has_attribute(k_is_control) && is_gap({passed, node.range.begin})) {
      passed = node.range.end;
    }
  }
  if (passed > between.begin && is_gap({passed, between.end})) {
    m_cuts.push_back({between, true});
  }
}

void BlockShapes::find_among_children(const XmlNode& parent) {
  const bool has_one_that_stays = std::ranges::any_of(parent.children, [&](const XmlNode& node) {
    return is_plain_paragraph(node) && !m_to_leave_out.contains(&node);
  });
  const XmlNode* neighbour = nullptr;  // the last that stays, if nothing else stays after it
  size_t end = 0;
  for (const XmlNode& node : parent.children) {
    if (!node.is_element()) {
      continue;
    }
    const ByteRange whole = bytes_of_block(node, &XmlNode::range);
    const ByteRange gap{std::exchange(end, whole.end), whole.begin};
    neighbour = is_gap(gap) ? neighbour : nullptr;
    if (m_to_leave_out.contains(&node) && has_one_that_stays && is_plain_paragraph(node) &&
        !has_more_than_words(node)) {
      m_cuts.push_back({{gap.begin > 0 && is_gap(gap) ? gap.begin : whole.begin, whole.end}});
      continue;
    }
    if (m_to_join.contains(&node) && neighbour != nullptr && is_plain_paragraph(node) && neighbour->name == node.name) {
      m_joined.insert(&node);
      m_cuts.push_back(
          {{bytes_of_block(*neighbour, &XmlNode::content).end, bytes_of_block(node, &XmlNode::content).begin},
           true,
           &node});
    }
    neighbour = is_plain_paragraph(node) ? &node : nullptr;
    find_among_children(node);
  }
}

void BlockShapes::apply(Splicer& file, std::string_view glue) const {
  for (const auto& [range, is_joint, block] : m_cuts) {
    const bool has_id = block != nullptr && block->has_attribute("id");
    file.replace(range, std::string(is_joint ? glue : "") + (has_id ? anchor_for(*block) : ""));
  }
}

}  // namespace tomeglot
