#include "formats/html/xml_syntax.hpp"

#include "container/tag_soup.hpp"
#include "formats/units/headings.hpp"
#include "manuscript/markup.hpp"
#include "util/strings.hpp"

namespace tomeglot {

XmlNode XmlSyntax::parse(std::string_view bytes, std::string_view name) const {
  return parse_xml(bytes, name);
}

void XmlSyntax::write(const Change& change, const Writing& writing) const {
  Splicer& file = writing.file;
  std::string xml;
  for (const Fragment& fragment : change.fragments) {
    if (fragment.kind == Fragment::Kind::text) {
      xml += escape_xml(fragment.text);
    } else if (fragment.kind == Fragment::Kind::whole) {
      xml += file.read(fragment.node->range);
    } else if (fragment.kind == Fragment::Kind::anchor) {
      xml += anchor_for(*fragment.node);
    } else if (fragment.is_repeat) {
      xml += start_tag_like(*fragment.node, file.original());
    } else {
      xml +=
          file.read(fragment.kind == Fragment::Kind::opening ? fragment.node->start_tag() : fragment.node->end_tag());
    }
  }
  const Passage& passage = change.passage;
  const bool shows_source = writing.shows_source_of(passage);
  // A subtitle stays one block, as a group of headings may allow no more.
  const bool may_have_sibling = passage.fills_block && passage.unit.role != UnitRole::heading;
  const auto sibling = shows_source && may_have_sibling ? source_block(*passage.block, writing) : std::nullopt;
  file.replace(range_of(passage, file.original()),
               (shows_source && !sibling ? source_span(passage.nodes, writing) : "") + xml);
  if (sibling) {
    file.replace(passage.block->range, *sibling + file.read(passage.block->range));
  }
}

std::optional<std::string> XmlSyntax::source_block(const XmlNode& block, const Writing& writing) const {
  // A note that pops up shows one element, which must then hold both languages.
  const std::string_view name = qualified_name(block, writing.file.original());
  if (!is_one_of(ascii_lower(name), "div p") || contains(block.attribute("epub:type"), "note")) {
    return std::nullopt;
  }
  return fmt::format("<{0}{1}>{2}</{0}>", name, source_attributes(block, "", writing.edition),
                     copy_of(block.children, writing.file.original()));
}

std::string XmlSyntax::source_span(Nodes nodes, const Writing& writing) const {
  return fmt::format("<span{}>{}</span> ", source_attributes({}, "display: block; ", writing.edition),
                     copy_of(nodes, writing.file.original()));
}

/// The style is inline, so that no style sheet has to change. Grey reads on a white page and on a black one.
std::string XmlSyntax::source_attributes(const XmlNode& model, std::string_view layout, const Edition& edition) const {
  const Language& language = edition.languages.source;
  const std::string_view own_style = trim(model.attribute("style"), "; ");
  return attribute_if_any("class", trim(fmt::format("{} {}", model.attribute("class"), k_source_class))) +
         attribute_if_any(language_attribute(), language.tag) + attribute_if_any("dir", direction_of(language)) +
         attribute_if_any("style", fmt::format("{}{}{}color: gray", own_style, own_style.empty() ? "" : "; ", layout));
}

std::string XmlSyntax::copy_of(Nodes nodes, std::string_view bytes) {
  std::string xml;
  for (const Fragment& fragment : echo_of(nodes)) {
    if (fragment.kind == Fragment::Kind::text) {
      xml += escape_xml(fragment.text);
    } else if (fragment.kind == Fragment::Kind::closing) {
      xml += fragment.node->children.empty() ? "" : fmt::format("</{}>", qualified_name(*fragment.node, bytes));
    } else {
      xml += start_tag_like(*fragment.node, bytes);
    }
  }
  return xml;
}

std::string start_tag_like(const XmlNode& element, std::string_view bytes) {
  std::string tag = fmt::format("<{}", qualified_name(element, bytes));
  for (const auto& [name, value] : element.attributes) {
    const bool identifies = is_one_of(name, "id xml:id role epub:type") || name.starts_with("aria-") ||
                            (name == "name" && element.name == "a");
    tag += identifies || name.starts_with('#') ? "" : attribute_if_any(name, value);
  }
  return tag + (element.children.empty() ? "/>" : ">");
}

std::string anchor_for(const XmlNode& node) {
  return fmt::format("<span{}></span>", attribute_if_any("id", node.attribute("id")));
}

XmlNode XhtmlSyntax::parse(std::string_view bytes, std::string_view name) const {
  XmlNode root = parse_xml(bytes, name);
  mark_own_looks(root, *m_sheets, m_path);
  promote_episodes(root);
  return root;
}

XmlNode HtmlSyntax::parse(std::string_view bytes, std::string_view name) const {
  XmlNode root = parse_soup(bytes, name, Soup::html);
  mark_own_looks(root);
  promote_headings(root);
  return root;
}

XmlNode HeadSyntax::parse(std::string_view bytes, std::string_view name) const {
  return {.name = "html", .children = {{.name = "head", .children = m_pick(parse_xml(bytes, name))}}};
}

XmlNode renamed(const XmlNode& element, std::string_view name) {
  XmlNode copy = element;
  copy.name = name;
  return copy;
}

XmlNode author_node(std::string name) {
  return {.name = "meta", .attributes = {{"name", "author"}, {"content", std::move(name)}}};
}

XmlNode cover_node(std::string_view url) {
  return {.name = "link", .attributes = {{"rel", "cover"}, {"href", std::string(url)}}};
}

}  // namespace tomeglot
