#include "formats/fb2/fb2_syntax.hpp"

#include <algorithm>
#include <array>

#include "formats/units/headings.hpp"
#include "manuscript/markup.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> k_fb2_names{{
    {"annotation poem stanza", "div"},
    {"cite epigraph", "blockquote"},
    {"date text-author v", "p"},
    {"emphasis", "em"},
    {"image", "img"},
    {"strikethrough", "s"},
    {"style", "span"},
}};

constexpr int k_minor_heading = 4;

/// `level` is that of a title here.
void rename_fb2(XmlNode& node, int level, std::string_view style_sheet) {
  const std::string original = node.name;
  const std::string url(node.attribute("*:href"));
  for (const auto& [names, name] : k_fb2_names) {
    node.name = is_one_of(original, names) ? name : node.name;
  }
  if (original == "title" || (original == "subtitle" && has_letters(node.inner_text()))) {
    node.name = fmt::format("h{}", std::clamp(level, original == "title" ? 1 : k_minor_heading, 6));
  } else if (is_one_of(original, "poem stanza")) {
    node.attributes.emplace_back("class", original);
    level = k_minor_heading;
  } else if (original == "image") {
    node.attributes.emplace_back("src", url.substr(url.starts_with('#') ? 1 : 0));
  } else if (original == "a") {
    node.attributes.emplace_back("href", url);
    node.attributes.emplace_back("role", node.attribute("type") == "note" ? "doc-noteref" : "");
  }
  if (original == "style") {
    const std::string name(node.attribute("name"));
    const bool is_seen = contains(style_sheet, name) || contains_any(name, {"bold", "italic"});
    node.attributes.emplace_back(k_own_look, is_seen ? name : "");
  } else if (node.name == "p" && (original != "p" || node.has_attribute("id"))) {
    node.attributes.emplace_back(k_stands_alone, "");  // nothing within a paragraph can take an id
  }
  const bool holds_notes = original == "body" && node.has_attribute("name");
  for (XmlNode& child : node.children) {
    rename_fb2(child, child.name != "section" ? level : level + (holds_notes ? k_minor_heading : 1), style_sheet);
  }
}

XmlNode head_of_fb2(const XmlNode& about) {
  XmlNode head{.name = "head"};
  for (const XmlNode& node : about.children) {
    if (node.name == "book-title") {
      head.children.push_back(renamed(node, "title"));
    } else if (node.name == "annotation") {
      rename_fb2(head.children.emplace_back(renamed(node, "desc")), k_minor_heading, "");
    } else if (node.name == "author") {
      const std::string name =
          fmt::format("{} {} {}", node.child("first-name").inner_text(), node.child("middle-name").inner_text(),
                      node.child("last-name").inner_text());
      head.children.push_back(author_node(is_blank(name) ? node.child("nickname").inner_text() : name));
    } else if (node.name == "coverpage") {
      head.children.push_back(cover_node(trim(node.child("image").attribute("*:href"), "#")));
    }
  }
  return head;
}

/// The prefix that the book's own elements have, which is nearly always none.
std::string emphasis_like(const XmlNode& element, std::string_view bytes) {
  const std::string_view name = qualified_name(element, bytes);
  return fmt::format("{}emphasis", name.substr(0, name.find(':') + 1));
}

}  // namespace

XmlNode Fb2Syntax::parse(std::string_view bytes, std::string_view name) const {
  XmlNode book = parse_xml(bytes, name);
  const XmlNode& about = book.child("description").child("title-info");
  XmlNode root{
      .name = "html", .attributes = {{"lang", about.child("lang").inner_text()}}, .children = {head_of_fb2(about)}};
  const std::string style_sheet = book.child("stylesheet").inner_text();
  for (XmlNode& node : book.children) {
    if (node.name == "body") {
      rename_fb2(node, 1, style_sheet);
    }
    // A picture keeps its place, but its text is not for a translator.
    if (is_one_of(node.name, "binary body")) {
      root.children.push_back(node.name == "body" ? std::move(node) : node.shell("binary"));
    }
  }
  promote_headings(root);
  return root;
}

std::optional<std::string> Fb2Syntax::source_block(const XmlNode& block, const Writing& writing) const {
  const std::string_view bytes = writing.file.original();
  const std::string_view name = qualified_name(block, bytes);
  if (!is_one_of(name.substr(name.find(':') + 1), "p text-author v")) {
    return std::nullopt;
  }
  return fmt::format("<{0} xml:lang=\"{1}\">{2}</{0}>", name, writing.edition.languages.source.tag,
                     wrapped(emphasis_like(block, bytes), copy_of(block.children, bytes)));
}

/// Some of these elements take no markup.
std::string Fb2Syntax::source_span(Nodes nodes, const Writing& /*writing*/) const {
  return escape_xml(tidy_line(Change{{}, echo_of(nodes)}.text())) + " / ";
}

}  // namespace tomeglot
