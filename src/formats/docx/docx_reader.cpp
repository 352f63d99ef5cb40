#include <algorithm>
#include <utility>

#include "formats/docx/docx_syntax.hpp"
#include "formats/docx/runs.hpp"
#include "formats/units/headings.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

class PartReader {
 public:
  PartReader(const DocxSyntax& syntax, std::string_view bytes, bool shows_changes)
      : m_syntax(syntax), m_bytes(bytes), m_shows_changes(shows_changes) {}

  XmlNode blocks(const XmlNode& container, std::string_view name) {
    XmlNode block{.name = std::string(name)};
    if (m_shows_changes && container.child("trPr").child("del").exists()) {
      block.attributes.emplace_back(k_change, "deleted");
    }
    std::optional<XmlNode> initial;
    for (const XmlNode& child : container.children) {
      if (child.name == "p" && is_one_of(child.child("pPr").child("framePr").attribute("*:dropCap"), "drop margin")) {
        add_if_any(block, std::exchange(initial, paragraph(child, std::nullopt)));
      } else if (child.name == "p") {
        block.children.push_back(paragraph(child, std::exchange(initial, std::nullopt)));
      } else if (is_one_of(child.name, "tbl tr tc")) {
        block.children.push_back(blocks(child, child.name == "tr" ? "tr" : (child.name == "tc" ? "td" : "table")));
      } else if (is_one_of(child.name, "comment endnote footnote")) {
        m_is_in_note = true;
        block.children.push_back(blocks(child, "aside"));
        block.children.back().attributes.emplace_back("id", child.attribute("*:id"));
      } else if (is_one_of(child.name, "body customXml ins moveTo sdt sdtContent")) {
        block.children.push_back(blocks(child, "div"));
      }
    }
    add_if_any(block, std::move(initial));
    return block;
  }

 private:
  static void add_if_any(XmlNode& parent, std::optional<XmlNode> child) {
    if (child) {
      parent.children.push_back(std::move(*child));
    }
  }

  std::string bytes_of(ByteRange range) const { return std::string(range.in(m_bytes)); }

  /// A Word file is one long line, so places count paragraphs.
  XmlNode new_node(std::string_view name, const XmlNode& original) const {
    return {.name = std::string(name), .range = original.range, .content = original.content, .line = m_paragraphs};
  }

  XmlNode paragraph(const XmlNode& original, std::optional<XmlNode> initial) {
    ++m_paragraphs;
    const XmlNode& properties = original.child("pPr");
    XmlNode block = new_node(m_syntax.context().styles.element_for(properties), original);
    block.attributes.emplace_back(k_paragraph_format, bytes_of(properties.content));
    if (m_is_in_note) {
      block.attributes.emplace_back(k_is_note, "");
    }
    if (m_shows_changes) {
      block.content.begin = std::max(block.content.begin, properties.range.end);
      if (const XmlNode& end = properties.child("rPr"); end.child("del").exists() || end.child("moveFrom").exists()) {
        block.attributes.emplace_back(k_runs_on, "");
      }
    }
    if (properties.child("sectPr").exists() || properties.child("framePr").exists()) {
      block.attributes.emplace_back(k_stands_alone, "");
    }
    const std::string_view outer_style =
        std::exchange(m_paragraph_style, properties.child("pStyle").attribute("*:val"));
    add_inlines(original, block);
    m_paragraph_style = outer_style;
    if (initial) {
      initial->name = "span";
      initial->attributes.insert(initial->attributes.end(),
                                 {{k_is_framed, ""}, {k_is_control, ""}, {"class", "dropcap"}});
      block.children.insert(block.children.begin(), std::move(*initial));
    }
    return block;
  }

  void add_inlines(const XmlNode& original, XmlNode& container) {
    for (const XmlNode& child : original.children) {
      if (child.name == "r") {
        add_run(child, container);
      } else if (m_shows_changes && is_one_of(child.name, "del ins moveFrom moveTo")) {
        container.children.push_back(wrapper(child));
        container.children.back().attributes.emplace_back(k_change,
                                                          is_one_of(child.name, "ins moveTo") ? "inserted" : "deleted");
      } else if (is_one_of(child.name, "bdo customXml dir fldSimple hyperlink ins moveTo sdt smartTag") &&
                 !child.content.empty()) {
        container.children.push_back(wrapper(child));
      } else if (child.is_element() && !is_one_of(child.name, "customXmlPr pPr proofErr smartTagPr")) {
        container.children.push_back(object(child, "", ""));
      }
    }
    if (!m_shows_changes) {
      join_runs(container, m_bytes);
    }
  }

  XmlNode wrapper(const XmlNode& original) {
    const XmlNode& holder = original.child("sdtContent").content.empty() ? original : original.child("sdtContent");
    const XmlNode& properties = holder.child(original.name + "Pr");
    XmlNode element = new_node(original.name == "fldSimple" ? "data" : "span", original);
    element.attributes = {
        {k_markup_before, bytes_of({original.range.begin, std::max(holder.content.begin, properties.range.end)})},
        {k_markup_after, bytes_of({holder.content.end, original.range.end})}};
    if (!is_one_of(original.name, "hyperlink smartTag")) {
      element.attributes.emplace_back(k_is_control, "");
    }
    if (original.name == "hyperlink") {
      const std::string_view anchor = original.attribute("*:anchor");
      element.name = "a";
      element.attributes.emplace_back("href", fmt::format("{}{}{}", m_syntax.target_of(original.attribute("*:id")),
                                                          anchor.empty() ? "" : "#", anchor));
    } else if (original.name == "fldSimple" && m_shows_changes) {
      element.attributes.emplace_back(k_field_instruction, original.attribute("*:instr"));
    }
    if (original.name == "sdt" && &holder == &original) {
      return object(original, "", "");
    }
    add_inlines(holder, element);
    return element;
  }

  void add_run(const XmlNode& run, XmlNode& container) {
    const XmlNode& properties = run.child("rPr");
    const size_t first = container.children.size();
    for (const XmlNode& child : run.children) {
      if (child.name == "t" || (child.name == "delText" && m_shows_changes)) {
        add_words(child.inner_text(), properties, child, container);
      } else if (child.name == "noBreakHyphen" || (child.name == "softHyphen" && m_shows_changes)) {
        add_words(child.name == "softHyphen" ? "\u00AD" : "\u2011", properties, child, container);
      } else if (child.name == "ruby") {
        XmlNode& ruby = container.children.emplace_back(new_node("ruby", child));
        ruby.children = {text_node(child.child("rubyBase").inner_text()),
                         {.name = "rt", .children = {text_node(child.child("rt").inner_text())}}};
      } else if (child.is_element() && !is_one_of(child.name, "lastRenderedPageBreak rPr softHyphen")) {
        container.children.push_back(
            object(child, bytes_of(run.start_tag()) + bytes_of(properties.range), bytes_of(run.end_tag())));
      }
    }
    for (size_t index = first; m_shows_changes && index < container.children.size(); ++index) {
      container.children[index].attributes.emplace_back(k_look, look_of(properties));
    }
  }

  /// Text that runs from the right has properties of its own.
  std::string look_of(const XmlNode& properties) const {
    const DocxStyles& styles = m_syntax.context().styles;
    const bool is_complex = is_switched_on(properties.child("rtl")) || is_switched_on(properties.child("cs"));
    std::string look;
    for (const std::string name : {"i", "b"}) {
      look += styles.has(properties, name) || (is_complex && styles.has(properties, name + "Cs")) ? name : "";
    }
    return look;
  }

  /// Without what the source's language decided, which the translation's decides anew.
  std::string format_of(const XmlNode& properties) const {
    std::string format;
    for (const XmlNode& property : properties.children) {
      const bool is_hint =
          property.name == "rFonts" && property.attributes.size() == 1 && property.has_attribute("*:hint");
      format += property.is_element() && !is_hint && !is_one_of(property.name, "cs lang noProof rtl")
                    ? property.range.in(m_bytes)
                    : "";
    }
    return format;
  }

  void add_words(std::string text, const XmlNode& properties, const XmlNode& original, XmlNode& container) const {
    if (text.empty()) {
      return;
    }
    const DocxStyles& styles = m_syntax.context().styles;
    const std::string_view position = properties.child("vertAlign").attribute("*:val");
    const std::string_view name = is_one_of(position, "subscript superscript")
                                      ? position.substr(0, 3)
                                      : (is_switched_on(properties.child("strike")) ? "s" : "span");
    XmlNode& words = container.children.emplace_back(new_node(name, original));
    const std::string stress =
        fmt::format("{}{}", styles.has(properties, "i") ? "italic" : "", styles.has(properties, "b") ? "bold" : "");
    const std::string look = styles.own_look(properties, m_paragraph_style, is_unspaced(character_at(text, 0)));
    words.attributes = {{k_run_format, format_of(properties)}, {"style", stress}, {k_own_look, stress + look}};
    words.children.push_back(text_node(std::move(text), original.range, m_paragraphs));
  }

  XmlNode object(const XmlNode& original, std::string before, std::string after) {
    XmlNode node = new_node("span", original);
    node.attributes = {{k_is_object, ""}, {k_markup_before, std::move(before)}, {k_markup_after, std::move(after)}};
    const std::string& kind = original.name;
    if (!is_one_of(kind, "bookmarkEnd bookmarkStart permEnd permStart")) {
      node.attributes.emplace_back(k_is_control, "");
    }
    if (is_one_of(kind, "br cr") && !is_one_of(original.attribute("*:type"), "column page")) {
      node.name = "br";
    } else if (is_one_of(kind, "br ptab tab")) {
      node.children.push_back(text_node(" "));
    } else if (is_one_of(kind, "endnoteReference footnoteReference")) {
      const DocxContext& context = m_syntax.context();
      node.name = "a";
      node.attributes.emplace_back("role", "doc-noteref");
      node.attributes.emplace_back(
          "href", fmt::format("/{}#{}", kind == "endnoteReference" ? context.endnotes : context.footnotes,
                              original.attribute("*:id")));
    } else if (is_one_of(kind, "AlternateContent drawing object pict")) {
      node.name = "img";
      const XmlNode& blip = original.find("blip");
      node.attributes.emplace_back(
          "src",
          m_syntax.target_of(blip.exists() ? blip.attribute("*:embed") : original.find("imagedata").attribute("*:id")));
      add_insets(original, false, node);
    } else if (is_one_of(kind, "oMath oMathPara")) {
      node.name = "math";
      node.children.push_back(text_node(original.inner_text()));
    } else if (kind == "bookmarkStart") {
      node.attributes.emplace_back("id", original.attribute("*:name"));
    } else if (m_shows_changes && is_one_of(kind, "commentRangeStart commentReference")) {
      node.attributes.emplace_back(kind == "commentReference" ? k_comment_mark : k_comment_start,
                                   original.attribute("*:id"));
    } else if (kind == "fldChar") {
      node.attributes.emplace_back(k_field_border, original.attribute("*:fldCharType"));
    } else if (kind == "instrText") {
      node.attributes.emplace_back(k_field_instruction, original.inner_text());
    }
    return node;
  }

  /// A text box is stored twice: for Word 2010 and later, and as a fallback for the older ones.
  void add_insets(const XmlNode& original, bool is_fallback, XmlNode& picture) {
    for (const XmlNode& child : original.children) {
      if (child.name == "docPr") {
        picture.children.push_back(child.shell("docPr"));
      } else if (child.name == "txbxContent") {
        picture.children.push_back(blocks(child, "inset"));
        if (is_fallback) {
          picture.children.back().attributes = {{"data-repeats", ""}, {"hidden", ""}};
        }
      } else {
        add_insets(child, is_fallback || child.name == "Fallback", picture);
      }
    }
  }

  const DocxSyntax& m_syntax;
  std::string_view m_bytes;
  bool m_shows_changes;
  size_t m_paragraphs = 0;
  std::string_view m_paragraph_style;
  bool m_is_in_note = false;
};

}  // namespace

XmlNode DocxSyntax::parse(std::string_view bytes, std::string_view name) const {
  XmlNode root = PartReader(*this, bytes, false).blocks(parse_xml(bytes, name), "body");
  promote_headings(root);
  return root;
}

XmlNode DocxSyntax::read_with_changes(const XmlEntry& part) const {
  return PartReader(*this, part.bytes, true).blocks(part.root, "body");
}

}  // namespace tomeglot
