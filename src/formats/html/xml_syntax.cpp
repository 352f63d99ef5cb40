#include "formats/html/xml_syntax.hpp"

#include <algorithm>
#include <set>

#include "container/tag_soup.hpp"
#include "formats/units/headings.hpp"
#include "manuscript/markup.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The inline elements between a passage and its block, outermost first.
std::vector<const XmlNode*> elements_around(const Passage& passage) {
  const ByteRange first = passage.nodes.front().range;
  std::vector<const XmlNode*> around;
  for (const XmlNode* parent = passage.block;;) {
    const auto holder = std::ranges::find_if(parent->children, [&](const XmlNode& node) {
      return node.range.begin <= first.begin && first.end <= node.range.end;
    });
    if (holder == parent->children.end() || &*holder == passage.nodes.data()) {
      return around;
    }
    parent = around.emplace_back(&*holder);
  }
}

/// Ends the block, and starts another like it.
std::string next_block(const Passage& passage, std::string_view bytes) {
  std::string ends = fmt::format("</{}>\n", qualified_name(*passage.block, bytes));
  std::string starts = start_tag_like(*passage.block, bytes);
  for (const XmlNode* element : elements_around(passage)) {
    ends.insert(0, fmt::format("</{}>", qualified_name(*element, bytes)));
    starts += start_tag_like(*element, bytes);
  }
  return ends + starts;
}

}  // namespace

XmlNode XmlSyntax::parse(std::string_view bytes, std::string_view name) const {
  return parse_xml(bytes, name);
}

std::optional<XmlSyntax::OwnMarkup> XmlSyntax::own_markup_in(const XmlNode& block, std::string_view bytes) const {
  if (is_one_of(block.name, "desc option text textarea title")) {
    return std::nullopt;
  }
  // A note that pops up shows one element.
  return OwnMarkup{block.start_tag().empty() ? "" : prefix_of(block, bytes), k_html_looks,
                   contains(block.attribute("epub:type"), "note") ? "" : "div p", "<br/>"};
}

std::string XmlSyntax::write_note(std::string_view content, const OwnMarkup& markup, const Writing& writing) const {
  const auto type = [&](std::string_view name) {
    return has_note_types() ? fmt::format(R"( xmlns:epub="http://www.idpf.org/2007/ops" epub:type="{}")", name) : "";
  };
  const int number = writing.notes.next_number();
  writing.notes.written.push_back(fmt::format(
      R"(<{0}{1} id="tomeglot-note-{2}"{3}><{0}p><{0}a href="#tomeglot-mark-{2}">*{2}</{0}a> {4}</{0}p></{0}{1}>)",
      markup.prefix, has_note_types() ? "aside" : "div", number, type("footnote"), content));
  return fmt::format(R"(<{0}a id="tomeglot-mark-{1}" href="#tomeglot-note-{1}"{2}><{0}sup>*{1}</{0}sup></{0}a>)",
                     markup.prefix, number, type("noteref"));
}

void XmlSyntax::add_notes(const XmlNode& root, const Writing& writing) const {
  const XmlNode& body = root.find("body");
  writing.file.insert(body.end_tag().empty() ? writing.file.original().size() : body.content.end,
                      join(writing.notes.written, "\n") + "\n");
}

std::string XmlSyntax::spell(const Change& change, const Writing& writing) const {
  const Passage& passage = change.passage;
  const Splicer& file = writing.file;
  const auto markup = passage.is_inset ? std::nullopt : own_markup_in(*passage.block, file.original());
  const auto words = [&](const Fragment& fragment) {
    const std::string text = escape_xml(fragment.text);
    return markup ? with_look(text, fragment.look, markup->looks, markup->prefix) : text;
  };
  std::string xml;
  for (const Fragment& fragment : change.fragments) {
    using enum Fragment::Kind;
    if (fragment.kind == paragraph_break && markup) {
      const std::string_view name = passage.fills_block ? qualified_name(*passage.block, file.original()) : "?";
      const bool can_split = passage.unit.role == UnitRole::paragraph && !passage.block->start_tag().empty() &&
                             is_one_of(ascii_lower(name.substr(name.find(':') + 1)), markup->paragraphs);
      xml += can_split ? next_block(passage, file.original()) : std::string(markup->line_break);
    } else if (fragment.kind == note && markup &&
               std::ranges::count(elements_around(passage), "a", &XmlNode::name) == 0) {  // links cannot nest
      xml += write_note(join(fragment.note, "", words), *markup, writing);
    } else if (fragment.node == nullptr) {
      xml += words(fragment);
    } else if (fragment.kind == whole) {
      xml += file.read(fragment.node->range);
    } else if (fragment.kind == anchor) {
      xml += anchor_for(*fragment.node);
    } else if (fragment.is_repeat) {
      xml += start_tag_like(*fragment.node, file.original());
    } else {
      xml += file.read(fragment.kind == opening ? fragment.node->start_tag() : fragment.node->end_tag());
    }
  }
  return xml;
}

void XmlSyntax::write(const Change& change, const Writing& writing) const {
  Splicer& file = writing.file;
  const Edition& edition = writing.edition;
  const Passage& passage = change.passage;
  const bool shows_source = writing.shows_source_of(passage);
  // A subtitle stays one block, as a group of headings may allow no more.
  const bool may_have_sibling = passage.fills_block && passage.unit.role != UnitRole::heading;
  const auto sibling = shows_source && may_have_sibling ? source_block(*passage.block, writing) : std::nullopt;
  const std::string xml = spell(change, writing);
  file.replace(range_of(passage, file.original()),
               shows_source && !sibling ? edition.in_order(source_span(passage.nodes, writing), span_gap(), xml) : xml);
  if (!sibling) {
    return;
  }
  const std::string block = file.read(passage.block->range);
  file.replace(
      passage.block->range,
      edition.has_columns()
          ? fmt::format(
                R"(<table style="{0}"><tbody><tr><td style="{1}">{2}</td><td style="{1}">{3}</td></tr></tbody></table>)",
                k_two_columns, "vertical-align: top; padding: 0 0.4em", *sibling, block)
          : edition.in_order(*sibling, "", block));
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
  return fmt::format("<span{}>{}</span>", source_attributes({}, "display: block; ", writing.edition),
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
  const std::string written = ascii_lower(collapse_spaces(element.start_tag().in(bytes)));
  std::set<std::string_view> copied;
  for (const auto& [name, value] : element.attributes) {
    if (!contains(written, " " + ascii_lower(name)) || !copied.insert(name).second) {
      continue;  // a reader has added it
    }
    const bool identifies = is_one_of(name, "id xml:id role epub:type") || name.starts_with("aria-") ||
                            (name == "name" && element.name == "a");
    tag += identifies ? "" : attribute_if_any(name, value);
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
