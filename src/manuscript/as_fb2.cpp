#include <algorithm>

#include "container/codecs.hpp"
#include "container/xml.hpp"
#include "manuscript/markup.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string fb2_author(std::string_view name) {
  return wrapped("author", fb2_name(name));
}

class Fb2Writer {
 public:
  explicit Fb2Writer(const Manuscript& book) : m_book(book) {}

  std::string write() const {
    std::string fb2 = fmt::format(
        "{}<FictionBook xmlns=\"http://www.gribuser.ru/xml/fictionbook/2.0\" "
        "xmlns:l=\"http://www.w3.org/1999/xlink\">\n"
        "{}\n<body>\n",
        k_xml_declaration, description());
    for (const Blocks chapter : m_book.chapters) {
      fb2 += section(chapter);
    }
    fb2 += "</body>\n";
    std::string notes;
    for (size_t index = 0; index < m_book.notes.size(); ++index) {
      notes += fmt::format("<section id=\"note{0}\"><title><p>{0}</p></title>\n{1}</section>\n", index + 1,
                           blocks(m_book.notes[index]));
    }
    fb2 += notes.empty() ? "" : fmt::format("<body name=\"notes\">\n{}</body>\n", notes);
    for (size_t index = 0; index < m_book.pictures.size(); ++index) {
      fb2 += fmt::format("<binary id=\"{}\" content-type=\"{}\">{}</binary>\n", file_name_of(m_book, index),
                         m_book.pictures[index].media_type, to_base64(m_book.pictures[index].bytes));
    }
    return fb2 + "</FictionBook>\n";
  }

 private:
  std::string description() const {
    const std::string authors = join(m_book.authors, "", [&](const std::string& name) {
      return fb2_author(look_up(m_book.credits.authors, name).value_or(name));
    });
    std::string about = "<genre>unrecognised</genre>" + (authors.empty() ? fb2_author("") : authors);
    about += wrapped("book-title", escape_xml(m_book.title));
    about += m_book.description.empty() ? "" : wrapped("annotation", wrapped("p", escape_xml(m_book.description)));
    about += m_book.cover ? wrapped("coverpage", picture({.index = *m_book.cover})) : "";
    about += wrapped("lang", m_book.languages.target.tag) + wrapped("src-lang", m_book.languages.source.tag);
    about += fb2_translator(m_book.credits) + fb2_sequence(m_book.credits);
    return fmt::format(
        "<description>\n<title-info>{}</title-info>\n<document-info>{}<program-used>Tomeglot</program-used><date/>"
        "<id>{}</id><version>1.0</version></document-info>\n</description>",
        about, fb2_author("Tomeglot"), m_book.uuid);
  }

  std::string section(Blocks chapter) const {
    const auto prose =
        std::ranges::find_if(chapter, [](const Block& b) { return b.level == 0 || b.cell != Block::Cell::none; });
    std::string title;
    std::for_each(chapter.begin(), prose, [&](const Block& heading) { title += lines(heading, "p"); });
    return fmt::format("<section>{}\n{}</section>\n", title.empty() ? "" : wrapped("title", title),
                       blocks({prose, chapter.end()}));
  }

  std::string blocks(Blocks all) const {
    std::string fb2;
    for (const Blocks part : split_at_tables(all)) {
      const std::string next = part[0].cell == Block::Cell::none ? block(part[0]) : table(part);
      fb2 += fb2.empty() && next.starts_with("<image") ? "<empty-line/>" : "";  // the schema wants text first
      fb2 += next + "\n";
    }
    return fb2.empty() ? "<empty-line/>\n" : fb2;  // nor may a section be only a title
  }

  std::string table(Blocks cells) const {
    std::string rows;
    for (const std::vector<Blocks>& row : rows_of(cells)) {
      rows += "<tr>";
      for (const Blocks cell : row) {
        // A cell holds no blocks, so a link into it needs an element of its own to lead to.
        const auto target = std::ranges::find_if(cell, [](const Block& each) { return !each.id.empty(); });
        rows += fmt::format("<td{}>", target == cell.end() ? "" : attribute_if_any("id", target->id));
        for (const Block& each : cell) {
          rows += (&each == cell.data() ? "" : " ") + line(each, each.inlines);
        }
        rows += "</td>";
      }
      rows += "</tr>\n";
    }
    return wrapped("table", rows);
  }

  std::string block(const Block& block) const {
    if (block.kind == Block::Kind::scene_break) {
      return "<subtitle>* * *</subtitle>";
    }
    if (block.inlines.size() == 1 && block.inlines[0].kind == Inline::Kind::picture) {
      return picture(block.inlines[0], block.id);
    }
    if (block.kind == Block::Kind::verse) {
      return wrapped("poem", wrapped("stanza", lines(block, "v")));
    }
    const std::string fb2 = lines(block, block.level > 0 ? "subtitle" : "p");
    return block.is_quoted ? wrapped("cite", fb2) : fb2;
  }

  /// FB2 has no line break, so each line is an element.
  std::string lines(const Block& block, std::string_view element) const {
    const std::string language = block.is_source ? attribute_if_any("xml:lang", m_book.languages.source.tag) : "";
    std::string fb2;
    for (auto start = block.inlines.begin();; ++start) {
      const auto end = std::ranges::find(start, block.inlines.end(), Inline::Kind::line_break, &Inline::kind);
      fb2 += fmt::format("<{0}{1}{2}>{3}</{0}>", element, fb2.empty() ? attribute_if_any("id", block.id) : "", language,
                         line(block, {start, end}));
      if (end == block.inlines.end()) {
        return fb2;
      }
      start = end;
    }
  }

  std::string line(const Block& block, std::span<const Inline> inlines) const {
    std::string fb2;
    for (const Inline& each : inlines) {
      if (each.kind == Inline::Kind::picture) {
        fb2 += picture(each);
      } else if (each.kind == Inline::Kind::note_mark) {
        fb2 += fmt::format(R"(<a l:href="#note{0}" type="note">[{0}]</a>)", each.index + 1);
      } else {
        const std::string words =
            with_look(each.kind == Inline::Kind::line_break ? " " : escape_xml(each.text), each.look, k_fb2_looks);
        fb2 += each.link.empty() ? words : fmt::format("<a{}>{}</a>", attribute_if_any("l:href", each.link), words);
      }
    }
    return block.is_source ? wrapped("emphasis", fb2) : fb2;
  }

  std::string picture(const Inline& each, std::string_view id = {}) const {
    return fmt::format("<image l:href=\"#{}\"{}{}/>", file_name_of(m_book, each.index),
                       attribute_if_any("alt", each.text), attribute_if_any("id", id));
  }

  const Manuscript& m_book;
};

}  // namespace

std::string manuscript_as_fb2(const Manuscript& manuscript) {
  return Fb2Writer(manuscript).write();
}

}  // namespace tomeglot
