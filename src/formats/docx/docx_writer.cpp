#include <algorithm>

#include "formats/docx/docx_syntax.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

// Word refuses a file whose properties are not in the order of its schema.
constexpr std::string_view k_run_order =
    " rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid vanish "
    "webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em lang ";
constexpr std::string_view k_paragraph_order =
    " pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs "
    "suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi ";

/// The children of `rPr` or `pPr`.
class WordProperties {
 public:
  WordProperties(std::string_view markup, std::string_view order, std::string_view prefix)
      : m_order(order), m_prefix(prefix) {
    const std::string xml = fmt::format("<a>{}</a>", markup);
    for (const XmlNode& node : markup.empty() ? std::vector<XmlNode>() : parse_xml(xml, "").children) {
      m_items.emplace_back(node.name, node.range.in(xml));
    }
  }

  const std::string* find(std::string_view name) const {
    const auto item = std::ranges::find(m_items, name, &Item::first);
    return item == m_items.end() ? nullptr : &item->second;
  }

  void remove(std::string_view names) {
    std::erase_if(m_items, [&](const Item& item) { return is_one_of(item.first, names); });
  }

  /// `attributes` has `{0}` for the prefix.
  void set(std::string_view name, std::string_view attributes = {}) {
    remove(name);
    const auto rank = [&](std::string_view of) { return m_order.find(fmt::format(" {} ", of)); };
    const auto later = std::ranges::find_if(m_items, [&](const Item& item) { return rank(item.first) > rank(name); });
    m_items.emplace(later, name, fmt::format("<{}{}{}/>", m_prefix, name, replace_all(attributes, "{0}", m_prefix)));
  }

  std::string as(std::string_view element) const {
    return m_items.empty() ? "" : fmt::format("<{0}{1}>{2}</{0}{1}>", m_prefix, element, markup());
  }

  std::string markup() const { return join(m_items, "", &Item::second); }

 private:
  using Item = std::pair<std::string, std::string>;

  std::string_view m_order;
  std::string_view m_prefix;
  std::vector<Item> m_items;
};

class ParagraphWriter {
 public:
  ParagraphWriter(const Passage& passage, const Writing& writing)
      : m_passage(passage),
        m_source(*passage.block),
        m_writing(writing),
        m_prefix(prefix_of(m_source, writing.file.original())) {}

  void write(bool shows_source) const {
    Splicer& file = m_writing.file;
    const XmlNode translation = m_writing.change_set.applied_to(m_source);
    // A heading, an item or a note must stay one paragraph, so its source is a line within it.
    const bool has_sibling = shows_source && is_one_of(m_source.name, "blockquote p") &&
                             !m_source.has_attribute(k_is_note) && !m_source.children[0].has_attribute(k_is_framed);
    const bool is_source_first = m_writing.edition.has_source_first();
    bool awaits_source = shows_source && !has_sibling && is_source_first;
    std::string markup = m_writing.shapes.runs_on(m_source) ? run(target().spaces_between_sentences ? " " : "",
                                                                  translation.attribute(k_run_format), false)
                                                            : layout_of(translation, target()).as("pPr");
    for (const XmlNode& child : translation.children) {
      if (awaits_source && !child.has_attribute(k_is_framed) && !is_blank(child.inner_text())) {
        markup += source_runs() + line_break();
        awaits_source = false;
      }
      markup += runs(child, translation.attribute(k_run_format));
    }
    markup += shows_source && !has_sibling && !is_source_first ? line_break() + source_runs() : "";
    file.replace(m_source.content, markup);
    if (has_sibling) {
      WordProperties layout = layout_of(m_source, m_writing.edition.languages.source);
      layout.remove("framePr pPrChange rPr sectPr");
      file.replace(m_source.range, m_writing.edition.in_order(
                                       fmt::format("<{0}p>{1}{2}</{0}p>", m_prefix, layout.as("pPr"), source_runs()),
                                       "", file.read(m_source.start_tag()) + markup + file.read(m_source.end_tag())));
    }
  }

 private:
  const Language& target() const { return m_writing.edition.languages.target; }

  WordProperties layout_of(const XmlNode& paragraph, const Language& language) const {
    WordProperties layout(paragraph.attribute(k_paragraph_format), k_paragraph_order, m_prefix);
    const LanguagePair& languages = m_writing.edition.languages;
    if (languages.source.right_to_left || languages.target.right_to_left) {
      layout.set("bidi", language.right_to_left ? "" : " {0}val=\"0\"");
    }
    return layout;
  }

  std::string line_break() const { return fmt::format("<{0}r><{0}br/></{0}r>", m_prefix); }

  std::string paragraph_break() const {
    if (m_passage.unit.role != UnitRole::paragraph || m_source.has_attribute(k_stands_alone)) {
      return line_break();
    }
    WordProperties layout = layout_of(m_source, target());
    layout.remove("pageBreakBefore pPrChange");
    return fmt::format("</{0}p><{0}p>{1}", m_prefix, layout.as("pPr"));
  }

  /// Word has no footnotes in a note or a text box.
  std::string footnote(const XmlNode& note, std::string_view format) const {
    if (m_source.has_attribute(k_is_note) || m_passage.is_inset) {
      return run(note.text, format, false);
    }
    const auto raised = [&](std::string_view content) {
      return fmt::format(R"(<{0}r><{0}rPr><{0}vertAlign {0}val="superscript"/></{0}rPr><{0}{1}/></{0}r>)", m_prefix,
                         content);
    };
    const std::string small = fmt::format(R"(<{0}sz {0}val="20"/>)", m_prefix);
    const int id = m_writing.notes.next_number();
    m_writing.notes.written.push_back(
        fmt::format("<{0}p>{1}{2}{3}</{0}p>", m_prefix, raised("footnoteRef"), run(" ", small, false),
                    join(note.children, "", [&](const XmlNode& child) { return runs(child, small); })));
    return raised(fmt::format(R"(footnoteReference {}id="{}")", m_prefix, id));
  }

  /// `is_enclosed` by an element that would have to be closed for the paragraph to end.
  std::string runs(const XmlNode& node, std::string_view format, bool is_enclosed = false) const {
    if (node.is_text()) {
      return run(node.text, format, false);
    }
    if (node.name == k_own_break) {
      return is_enclosed ? line_break() : paragraph_break();
    }
    if (node.name == k_own_note) {
      return footnote(node, format);
    }
    if (node.has_attribute(k_is_own)) {
      WordProperties font(format, k_run_order, m_prefix);
      font.set(node.name == "em" ? "i" : "b");
      return runs(node.children.at(0), font.markup());
    }
    std::string markup(node.attribute(k_markup_before));
    is_enclosed = is_enclosed || !markup.empty();
    if (node.has_attribute(k_is_object)) {
      markup += m_writing.file.read(node.range);
    } else if (node.name != "rt") {
      for (const XmlNode& child : node.children) {
        markup += runs(child, node.has_attribute(k_run_format) ? node.attribute(k_run_format) : format, is_enclosed);
      }
    }
    if (node.has_attribute(k_is_framed)) {
      m_writing.file.replace(node.content, layout_of(node, target()).as("pPr") + markup);
      return "";
    }
    return markup.append(node.attribute(k_markup_after));
  }

  std::string source_runs() const {
    std::string markup;
    std::vector<std::string_view> formats{m_source.attribute(k_run_format)};
    for (const Fragment& fragment : echo_of(m_source.children)) {
      if (fragment.kind == Fragment::Kind::text) {
        markup += run(fragment.text, formats.back(), true);
      } else if (fragment.kind == Fragment::Kind::closing) {
        formats.pop_back();
      } else {
        markup += fragment.node->name == "br" ? line_break() : "";
        formats.push_back(fragment.node->has_attribute(k_run_format) ? fragment.node->attribute(k_run_format)
                                                                     : formats.back());
      }
    }
    return markup;
  }

  std::string run(std::string_view text, std::string_view format, bool is_source) const {
    if (text.empty()) {
      return "";
    }
    const Language& language = is_source ? m_writing.edition.languages.source : target();
    WordProperties font(format, k_run_order, m_prefix);
    if (is_source) {
      font.remove("rPrChange");
      font.set("color", " {0}val=\"808080\"");
    }
    // Word has a second set of properties for scripts that run from the right.
    if (language.right_to_left) {
      font.set("rtl");
      for (const std::string name : {"b", "i", "sz"}) {
        if (const std::string* first = font.find(name); first != nullptr && first->ends_with("/>")) {
          const size_t start = first->find_first_of(" /");
          font.set(name + "Cs", first->substr(start, first->size() - 2 - start));
        }
      }
    }
    const std::string_view script =
        language.right_to_left ? "bidi" : (is_one_of(language.code, "ja ko yue zh") ? "eastAsia" : "val");
    font.set("lang", fmt::format(" {{0}}{}=\"{}\"", script, language.tag));
    return fmt::format("<{0}r>{1}<{0}t xml:space=\"preserve\">{2}</{0}t></{0}r>", m_prefix, font.as("rPr"),
                       escape_xml(text));
  }

  const Passage& m_passage;
  const XmlNode& m_source;
  const Writing& m_writing;
  std::string m_prefix;
};

}  // namespace

void DocxSyntax::write(const Change& change, const Writing& writing) const {
  if (writing.change_set.is_first_of_its_block(change)) {
    ParagraphWriter(change.passage, writing).write(writing.shows_source_of(change.passage));
  }
}

}  // namespace tomeglot
