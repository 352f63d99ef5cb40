#include <algorithm>

#include "container/xml.hpp"
#include "container/zip.hpp"
#include "manuscript/elements.hpp"
#include "manuscript/markup.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_epub_container =
    R"(<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>)"
    R"(<rootfile full-path="EPUB/package.opf" media-type="application/oebps-package+xml"/></rootfiles></container>)";

constexpr std::string_view k_epub_style = R"(p { margin: 0; text-indent: 1.3em; }
h1, h2, h3, h4, h5, h6 { margin: 1.5em 0 1em; text-align: center; }
blockquote { margin: 1em 2em; }
blockquote + blockquote { margin-top: -1em; }
hr { margin: 1.5em 40%; }
img { max-width: 100%; }
table { border-collapse: collapse; margin: 1em auto; }
td { padding: 0.2em 0.5em; vertical-align: top; }
td p, li p { text-indent: 0; }
.verse, .code { margin: 1em 2em; text-indent: 0; }
.picture { margin: 1em 0; text-align: center; text-indent: 0; }
.tomeglot-source { color: gray; font-size: 0.9em; margin-top: 0.8em; }
)";

std::string chapter_file(size_t index) {
  return fmt::format("chapter-{}.xhtml", index + 1);
}

std::string language_attributes(const Language& language) {
  return fmt::format(R"( lang="{0}" xml:lang="{0}" dir="{1}")", language.tag, direction_of(language));
}

class EpubWriter {
 public:
  explicit EpubWriter(const Manuscript& book) : m_book(book), m_first_marks(book.notes.size()) {}

  std::string write() {
    m_entries = {{"mimetype", "application/epub+zip"},
                 {"META-INF/container.xml", fmt::format("{}{}", k_xml_declaration, k_epub_container)}};
    add("style.css", "text/css", std::string(k_epub_style));
    for (size_t index = 0; index < m_book.pictures.size(); ++index) {
      add(file_name_of(m_book, index), m_book.pictures[index].media_type, m_book.pictures[index].bytes,
          index == m_book.cover ? "cover-image" : "");
    }
    for (m_chapter = 0; m_chapter < m_book.chapters.size(); ++m_chapter) {
      const std::string title = list_in_contents(m_book.chapters[m_chapter]);
      add_page(chapter_file(m_chapter), title, blocks(m_book.chapters[m_chapter]));
    }
    if (!m_book.notes.empty()) {
      add_page("notes.xhtml", m_book.title, notes());
    }
    add("nav.xhtml", "application/xhtml+xml", page(m_book.title, contents()), "nav");
    m_entries.push_back({"EPUB/package.opf", package()});
    return pack_zip(m_entries);
  }

 private:
  struct Listed {
    int level;
    std::string link;
  };

  void add(const std::string& file, std::string_view type, std::string content, std::string_view properties = {}) {
    m_manifest += fmt::format("<item id=\"{0}\" href=\"{0}\" media-type=\"{1}\"{2}/>\n", file, type,
                              attribute_if_any("properties", properties));
    m_entries.push_back({"EPUB/" + file, std::move(content)});
  }

  void add_page(const std::string& file, std::string_view title, std::string_view body) {
    add(file, "application/xhtml+xml", page(title, body));
    m_spine += fmt::format("<itemref idref=\"{}\"/>\n", file);
  }

  std::string page(std::string_view title, std::string_view body) const {
    return fmt::format(R"({}<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"{}>
<head><title>{}</title><link rel="stylesheet" type="text/css" href="style.css"/></head>
<body>
{}</body>
</html>
)",
                       k_xml_declaration, language_attributes(m_book.languages.target), escape_xml(title), body);
  }

  /// Returns the chapter's title.
  std::string list_in_contents(Blocks chapter) {
    std::string title;
    for (const Block& block : chapter) {
      if (block.level > 0 && !block.is_source && (title.empty() || block.level <= 3) && !block.text().empty()) {
        title = block.text();
        m_listed.push_back(
            {block.level, fmt::format("<a href=\"{}\">{}</a>", chapter_file(m_chapter), escape_xml(title))});
      }
    }
    return title.empty() ? m_book.title : title;
  }

  std::string contents() {
    if (m_listed.empty()) {
      m_listed.push_back({1, fmt::format("<a href=\"{}\">{}</a>", chapter_file(0), escape_xml(m_book.title))});
    }
    return fmt::format("<nav epub:type=\"toc\">{}</nav>\n", nested_list(m_listed));
  }

  static std::string nested_list(std::span<const Listed> entries) {
    std::string items;
    for (auto entry = entries.begin(); entry != entries.end();) {
      const auto next =
          std::find_if(entry + 1, entries.end(), [&](const Listed& each) { return each.level <= entry->level; });
      items += wrapped("li", entry->link + nested_list({entry + 1, next})) + "\n";
      entry = next;
    }
    return items.empty() ? "" : wrapped("ol", items);
  }

  std::string notes() {
    std::string items;
    for (size_t index = 0; index < m_book.notes.size(); ++index) {
      items += fmt::format("<li id=\"note{0}\" epub:type=\"endnote\">{1}<p><a href=\"{2}#mark{0}\">↩</a></p></li>\n",
                           index + 1, blocks(m_book.notes[index]), m_first_marks[index]);
    }
    return fmt::format("<section epub:type=\"endnotes\"><ol>\n{}</ol></section>\n", items);
  }

  std::string blocks(Blocks all) {
    std::string xhtml;
    for (const Blocks part : split_at_tables(all)) {
      xhtml += (part[0].cell == Block::Cell::none ? block(part[0]) : table(part)) + "\n";
    }
    return xhtml;
  }

  std::string table(Blocks cells) {
    std::string rows;
    for (const std::vector<Blocks>& row : rows_of(cells)) {
      rows += "<tr>";
      for (const Blocks cell : row) {
        rows += wrapped("td", join(cell, "", [&](const Block& each) { return block(each); }));
      }
      rows += "</tr>\n";
    }
    return fmt::format("<table{}>{}</table>", attribute_if_any("style", cells[0].is_source ? k_two_columns : ""), rows);
  }

  std::string block(const Block& block) {
    if (block.kind == Block::Kind::scene_break) {
      return "<hr/>";
    }
    const std::string content = join(block.inlines, "", [&](const Inline& each) { return item(each); });
    std::string classes = block.inlines.size() == 1 && block.inlines[0].kind == Inline::Kind::picture ? "picture" : "";
    classes = block.kind == Block::Kind::verse ? "verse" : classes;
    classes = block.kind == Block::Kind::code ? "code" : classes;
    classes += block.is_source ? fmt::format("{}{}", classes.empty() ? "" : " ", k_source_class) : "";
    const std::string xhtml =
        fmt::format("<{0}{1}{2}{3}>{4}</{0}>", block.level > 0 ? fmt::format("h{}", block.level) : "p",
                    attribute_if_any("id", block.id), attribute_if_any("class", classes),
                    block.is_source ? language_attributes(m_book.languages.source) : "", content);
    return block.is_quoted ? wrapped("blockquote", xhtml) : xhtml;
  }

  std::string item(const Inline& each) {
    switch (each.kind) {
      case Inline::Kind::line_break:
        return "<br/>";
      case Inline::Kind::picture:
        return fmt::format(R"(<img src="{}" alt="{}"/>)", file_name_of(m_book, each.index),
                           escape_attribute(each.text));
      case Inline::Kind::note_mark:
        return note_mark(each.index);
      default:
        return words(each);
    }
  }

  std::string note_mark(size_t note) {
    const bool is_first = m_first_marks[note].empty();
    m_first_marks[note] = is_first ? chapter_file(m_chapter) : m_first_marks[note];
    return fmt::format(R"(<a{0} href="notes.xhtml#note{1}" epub:type="noteref"><sup>{1}</sup></a>)",
                       is_first ? fmt::format(" id=\"mark{}\"", note + 1) : "", note + 1);
  }

  static std::string words(const Inline& each) {
    std::string xhtml = escape_xml(each.text);
    if (!each.reading.empty()) {
      xhtml = wrapped("ruby", xhtml + wrapped("rt", escape_xml(each.reading)));
    }
    xhtml = with_look(std::move(xhtml), each.look, k_html_looks);
    const std::string url = (each.link.starts_with('#') ? chapter_file(each.index) : "") + each.link;
    return url.empty() ? xhtml : fmt::format("<a{}>{}</a>", attribute_if_any("href", url), xhtml);
  }

  /// The date is fixed, so that the same text always gives the same file.
  std::string package() const {
    const auto creator = [](const std::string& author) { return wrapped("dc:creator", escape_xml(author)) + "\n"; };
    std::string optional = join(m_book.authors, "", creator);
    optional += m_book.description.empty() ? "" : wrapped("dc:description", escape_xml(m_book.description)) + "\n";
    optional +=
        m_book.cover ? fmt::format("<meta name=\"cover\" content=\"{}\"/>\n", file_name_of(m_book, *m_book.cover)) : "";
    const Language& language = m_book.languages.target;
    return fmt::format(R"({}<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">urn:uuid:{}</dc:identifier>
<dc:title>{}</dc:title>
<dc:language>{}</dc:language>
{}<meta property="dcterms:modified">2000-01-01T00:00:00Z</meta>
</metadata>
<manifest>
{}</manifest>
<spine page-progression-direction="{}">
{}</spine>
</package>
)",
                       k_xml_declaration, m_book.uuid, escape_xml(m_book.title), language.tag, optional, m_manifest,
                       direction_of(language), m_spine);
  }

  const Manuscript& m_book;
  size_t m_chapter = 0;
  std::vector<std::string> m_first_marks;  ///< for each note, the file that it leads back to
  std::vector<Listed> m_listed;
  std::string m_manifest;
  std::string m_spine;
  std::vector<ZipEntry> m_entries;
};

}  // namespace

std::string manuscript_as_epub(const Manuscript& manuscript) {
  return EpubWriter(manuscript).write();
}

}  // namespace tomeglot
