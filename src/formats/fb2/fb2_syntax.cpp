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
      head.children.push_back(author_node(name_of_fb2_person(node)));
    } else if (node.name == "coverpage") {
      head.children.push_back(cover_node(trim(node.child("image").attribute("*:href"), "#")));
    }
  }
  return head;
}

}  // namespace

std::string name_of_fb2_person(const XmlNode& person) {
  const std::string name =
      fmt::format("{} {} {}", person.child("first-name").inner_text(), person.child("middle-name").inner_text(),
                  person.child("last-name").inner_text());
  return tidy_line(is_blank(name) ? person.child("nickname").inner_text() : name);
}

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
                     wrapped(prefix_of(block, bytes) + "emphasis", copy_of(block.children, bytes)));
}

/// Some of these elements take no markup.
std::string Fb2Syntax::source_span(Nodes nodes, const Writing& /*writing*/) const {
  return escape_xml(tidy_line(Change{{}, echo_of(nodes)}.text()));
}

std::optional<XmlSyntax::OwnMarkup> Fb2Syntax::own_markup_in(const XmlNode& block, std::string_view bytes) const {
  const std::string prefix = prefix_of(block, bytes);
  constexpr std::string_view k_paragraphs = "p subtitle text-author v";
  const std::string_view name = qualified_name(block, bytes).substr(prefix.size());
  return is_one_of(name, k_paragraphs) || is_one_of(name, "td th")
             ? std::optional(OwnMarkup{prefix, k_fb2_looks, k_paragraphs, " "})
             : std::nullopt;
}

std::string Fb2Syntax::write_note(std::string_view content, const OwnMarkup& markup, const Writing& writing) const {
  const int number = writing.notes.next_number();
  writing.notes.written.push_back(fmt::format(
      R"(<{0}section id="tomeglot-note-{1}"><{0}title><{0}p>*{1}</{0}p></{0}title><{0}p>{2}</{0}p></{0}section>)",
      markup.prefix, number, content));
  return fmt::format(
      R"(<{0}a xmlns:l="http://www.w3.org/1999/xlink" l:href="#tomeglot-note-{1}" type="note">[*{1}]</{0}a>)",
      markup.prefix, number);
}

void Fb2Syntax::add_notes(const XmlNode& root, const Writing& writing) const {
  const std::string sections = join(writing.notes.written, "\n") + "\n";
  const std::vector<const XmlNode*> bodies = root.find_all("body");
  const auto own = std::ranges::find(bodies, "notes", [](const XmlNode* body) { return body->attribute("name"); });
  if (own != bodies.end() && !(*own)->content.empty()) {
    writing.file.insert((*own)->content.end, sections);
  } else {
    writing.file.insert(bodies.back()->range.end,
                        fmt::format("\n<{0}body name=\"notes\">\n{1}</{0}body>",
                                    prefix_of(*bodies.back(), writing.file.original()), sections));
  }
}

}  // namespace tomeglot
