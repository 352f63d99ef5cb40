#include "formats/markdown/inline_html.hpp"

#include <algorithm>
#include <utility>

#include "manuscript/elements.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool is_lone_start_tag(const XmlNode& node, std::string_view bytes) {
  const std::string_view tag = node.range.in(bytes);
  return node.is_element() && node.children.empty() && tag.starts_with('<') && !tag.ends_with("/>") &&
         is_inline(node) && !is_one_of(node.name, "br img wbr");
}

/// Empty unless it is an end tag.
std::string name_closed_by(const XmlNode& node, std::string_view bytes) {
  const std::string_view tag = node.range.in(bytes);
  return node.kind == XmlNode::Kind::other && tag.starts_with("</") ? ascii_lower(trim(tag, "</> \t")) : "";
}

}  // namespace

void pair_inline_tags(XmlNode& parent, std::string_view bytes) {
  constexpr size_t k_most_open = 8;
  if (parent.has_attribute("data-html")) {
    return;
  }
  std::vector<XmlNode>& paired = parent.children;
  std::vector<size_t> open;
  for (XmlNode& node : std::exchange(paired, {})) {
    pair_inline_tags(node, bytes);
    const std::string closed = name_closed_by(node, bytes);
    if (!open.empty() && paired[open.back()].name == closed) {
      XmlNode& element = paired[open.back()];
      const auto inside = paired.begin() + static_cast<long>(open.back()) + 1;
      element.children.assign(std::move_iterator(inside), std::move_iterator(paired.end()));
      element.content.end = node.range.begin;
      element.range.end = node.range.end;
      paired.erase(inside, paired.end());
      open.pop_back();
      continue;
    }
    if (open.size() < k_most_open && is_lone_start_tag(node, bytes)) {
      open.push_back(paired.size());
    }
    if (node.kind == XmlNode::Kind::other && !node.range.in(bytes).starts_with("<!")) {
      node.name = k_unparsed_mark;
    }
    paired.push_back(std::move(node));
  }
  for (const size_t unpaired : open) {
    paired[unpaired].attributes.emplace_back(k_is_control, "");
  }
}

}  // namespace tomeglot
