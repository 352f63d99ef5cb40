#include <algorithm>
#include <map>
#include <set>

#include "container/tag_soup.hpp"
#include "container/xml_entry.hpp"
#include "ledger/markup_scanner.hpp"
#include "ledger/visible_text.hpp"
#include "text/charset.hpp"
#include "util/strings.hpp"

namespace tomeglot::ledger {
namespace {

using Visitor = std::function<void(const VisibleFile&)>;
using Attributes = std::map<std::string, std::string>;

/// The attributes of each element of that name.
std::vector<Attributes> elements_named(std::string_view markup, std::string_view name) {
  std::vector<Attributes> elements;
  MarkupScanner scanner(markup);
  while (const auto token = scanner.next()) {
    if (token->kind == MarkupToken::Kind::start && token->name == name) {
      Attributes& attributes = elements.emplace_back();
      for (const auto& [key, value] : token->attributes) {
        attributes.emplace(key, scanner.decode(value));
      }
    }
  }
  return elements;
}

bool starts_with_tag(std::string_view bytes) {
  using namespace std::string_view_literals;
  return trim(bytes, " \t\r\n\0\xEF\xBB\xBF\xFE\xFF"sv).starts_with('<');
}

/// Visits the entries of an archive, each at most once.
class EntryVisitor {
 public:
  EntryVisitor(std::string_view bytes, const Visitor& visit) : m_archive(bytes, "the book"), m_visit(visit) {}

  /// The spine, whatever its items claim to be, and then all other pages.
  void visit_epub() {
    const std::string package = find_package();
    const std::string markup = text_of(package);
    std::vector<Attributes> items = elements_named(markup, "item");
    std::map<std::string, Attributes*> by_id;
    for (Attributes& item : items) {
      by_id.emplace(item["id"], &item);
    }
    for (Attributes& reference : elements_named(markup, "itemref")) {
      if (const auto item = look_up(by_id, reference["idref"])) {
        visit_in_spine(find_entry(m_archive, package, (**item)["href"]), **item);
      }
    }
    for (Attributes& item : items) {
      const std::string path = find_entry(m_archive, package, item["href"]);
      if (is_page(item) || contains(item["media-type"], "dtbncx")) {
        visit(path, is_page(item) ? Markup::page : Markup::ncx, false);
      }
    }
    visit(package, Markup::package, false);
  }

  /// Every part that the document leads to, of whatever kind. The glossary holds templates that are not in the text.
  void visit_docx() {
    std::vector<std::string> parts{""};
    for (size_t next = 0; next < parts.size(); ++next) {
      const std::string from = parts[next];
      const std::string folder = from.substr(0, from.rfind('/') + 1);
      const std::string links = text_of(folder + "_rels/" + from.substr(folder.size()) + ".rels");
      for (Attributes& link : elements_named(links, "relationship")) {
        const std::string path = find_entry(m_archive, from, link["target"]);
        if (const auto markup = markup_of_part(link["type"], path); markup && visit(path, *markup, false)) {
          parts.push_back(path);
        }
      }
      if (next == 0 && visit("word/document.xml", Markup::word, false)) {
        parts.emplace_back("word/document.xml");
      }
    }
  }

  void visit_zipped_fb2(std::string_view encoding) {
    for (const std::string& entry : m_archive.entries()) {
      if (ascii_lower(entry).ends_with(".fb2") && !entry.starts_with("__MACOSX/")) {
        m_visit({"", text_of_markup(xml_to_utf8(read_entry(m_archive, entry), entry, encoding), Markup::fb2)});
      }
    }
  }

 private:
  static bool is_page(Attributes& item) {
    return contains(ascii_lower(item["media-type"]), "html") || is_one_of("nav", item["properties"]);
  }

  static std::optional<Markup> markup_of_part(std::string_view type, const std::string& path) {
    if (type.ends_with("/core-properties")) {
      return Markup::word_properties;
    }
    if (type.ends_with("/aFChunk") && contains(ascii_lower(path), "htm")) {
      return Markup::page;
    }
    const bool is_unseen = contains_any(type, {"/glossaryDocument", "/customXml", "/diagramDrawing"});
    return ascii_lower(path).ends_with(".xml") && !is_unseen ? std::optional(Markup::word) : std::nullopt;
  }

  /// Empty if there is no such entry.
  std::string text_of(const std::string& path) const { return xml_to_utf8(m_archive.read(path).value_or(""), path); }

  /// A reading app shows only the first of several.
  std::string find_package() const {
    std::vector<Attributes> files = elements_named(text_of("META-INF/container.xml"), "rootfile");
    return files.empty() ? "" : find_entry(m_archive, "", files[0]["full-path"]);
  }

  void visit_in_spine(const std::string& path, Attributes& item) {
    const std::string type = ascii_lower(item["media-type"]);
    if (is_page(item) || contains(type, "svg") ||
        (item["fallback"].empty() && !m_seen.contains(path) &&
         (type.starts_with("text/") || starts_with_tag(m_archive.read(path).value_or(""))))) {
      visit(path, Markup::page, !is_one_of("nav", item["properties"]));
    }
  }

  /// False if it is missing, or has been visited.
  bool visit(const std::string& path, Markup markup, bool is_in_order) {
    if (!m_archive.contains(path) || !m_seen.insert(path).second) {
      return false;
    }
    VisibleFile file{.path = path, .is_in_order = is_in_order};
    try {
      file.text = text_of_markup(text_of(path), markup);
    } catch (const InputError& error) {
      file.text.paragraphs = {{error.what(), 1}};  // no reader has read it then, and this is all that can be shown
    }
    m_visit(file);
    return true;
  }

  ZipArchive m_archive;
  const Visitor& m_visit;
  std::set<std::string> m_seen;
};

}  // namespace

void for_each_visible_file(std::string_view bytes, std::string_view extension, std::string_view encoding,
                           const Visitor& visit) {
  if (extension == ".epub") {
    EntryVisitor(bytes, visit).visit_epub();
  } else if (extension == ".docx") {
    EntryVisitor(bytes, visit).visit_docx();
  } else if (extension == ".fb2.zip") {
    EntryVisitor(bytes, visit).visit_zipped_fb2(encoding);
  } else if (extension == ".fb2") {
    visit({"", text_of_markup(xml_to_utf8(std::string(bytes), "the book", encoding), Markup::fb2)});
  } else if (extension == ".html") {
    visit(
        {"", text_of_markup(xml_to_utf8(std::string(bytes), "the book", encoding, declared_charset(bytes, "the book")),
                            Markup::page)});
  } else {
    const auto count = extension == ".md" ? text_of_markdown : text_of_lines;
    const VisibleFile file{"", count(without_bom(decode_text(std::string(bytes), "the book", encoding)))};
    visit(file);
  }
}

}  // namespace tomeglot::ledger
