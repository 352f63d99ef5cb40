#include "formats/units/change_set.hpp"

#include "util/strings.hpp"

namespace tomeglot {
namespace {

XmlNode own_mark(const char* name) {
  return {.kind = XmlNode::Kind::other, .name = name};
}

XmlNode node_of_words(const Fragment& fragment) {
  XmlNode node = text_node(fragment.text);
  for (const auto& [is_set, name] :
       {std::pair(fragment.look.emphasis, "em"), std::pair(fragment.look.strong, "strong")}) {
    if (is_set) {
      node = {.name = name, .attributes = {{k_is_own, ""}}, .children = {std::move(node)}};
    }
  }
  return node;
}

}  // namespace

ChangeSet::ChangeSet(std::span<const Change> changes) {
  for (const Change& change : changes) {
    if (change.passage.attribute.empty()) {
      m_by_first_node.emplace(change.passage.nodes.data(), &change);
      m_first_of_block.emplace(change.passage.block, &change);
    } else {
      m_of_attributes.emplace(change.passage.block, &change);
    }
  }
}

XmlNode ChangeSet::applied_to(const XmlNode& node) const {
  XmlNode copy = node.shell(node.name);
  for (auto [change, end] = m_of_attributes.equal_range(&node); change != end; ++change) {
    for (auto& [name, value] : copy.attributes) {
      value = name == change->second->passage.attribute ? change->second->text() : value;
    }
  }
  for (size_t index = 0; index < node.children.size();) {
    if (const auto change = m_by_first_node.find(&node.children[index]); change != m_by_first_node.end()) {
      append(*change->second, copy);
      index += change->second->passage.nodes.size();
    } else {
      copy.children.push_back(applied_to(node.children[index++]));
    }
  }
  return copy;
}

void ChangeSet::append(const Change& change, XmlNode& parent) const {
  const std::string& first = change.passage.nodes.front().text;
  const std::string& last = change.passage.nodes.back().text;
  parent.children.push_back(
      text_node(first.substr(0, first.find_first_not_of(k_ascii_spaces)), change.passage.nodes.front().range));
  if (change.is_joined || change.is_left_out) {
    parent.children.push_back(own_mark(change.is_left_out ? k_own_omission : k_own_joint));
  }
  std::vector<XmlNode*> open{&parent};
  for (const Fragment& fragment : change.fragments) {
    std::vector<XmlNode>& siblings = open.back()->children;
    if (fragment.kind == Fragment::Kind::text) {
      siblings.push_back(node_of_words(fragment));
    } else if (fragment.kind == Fragment::Kind::paragraph_break) {
      siblings.push_back(own_mark(k_own_break));
    } else if (fragment.kind == Fragment::Kind::note) {
      XmlNode& note = siblings.emplace_back(own_mark(k_own_note));
      note.text = fragment.text;
      note.children = transformed(fragment.note, node_of_words);
    } else if (fragment.kind == Fragment::Kind::whole) {
      siblings.push_back(applied_to(*fragment.node));
    } else if (fragment.kind == Fragment::Kind::opening) {
      open.push_back(&siblings.emplace_back(fragment.node->shell(fragment.node->name)));
    } else if (fragment.kind == Fragment::Kind::anchor) {
      siblings.push_back({.name = "span", .attributes = fragment.node->attributes});
    } else if (open.size() > 1) {
      open.pop_back();
    }
  }
  parent.children.push_back(text_node(last.substr(last.find_last_not_of(k_ascii_spaces) + 1)));
}

}  // namespace tomeglot
