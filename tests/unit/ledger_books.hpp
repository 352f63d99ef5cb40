#pragma once

#include <fmt/core.h>

#include <array>
#include <string>
#include <vector>

#include "container/zip.hpp"
#include "util/strings.hpp"

// One story in each format, with the kinds of text that the format has.
namespace tomeglot::ledger_books {

struct File {
  std::string name;
  std::string bytes;
};

/// The second is the start of the last, and "Yes." comes three times.
constexpr std::array<std::string_view, 11> k_story{
    "The ferry came in late that evening, and nobody on the quay had thought to bring a lamp.",
    "She counted the crates twice.",
    "Yes.",
    "The harbour master, whose eyes were not what they had been, asked whether the sum agreed.",
    "Yes.",
    "その朝、吉田さんは港で古い船を待っていた。だれも来なかった。",
    "Паром пришёл поздно, и никто на пристани не догадался взять фонарь.",
    "เรือข้ามฟากมาถึงช้าในเย็นวันนั้นและไม่มีใครนำตะเกียงมา",
    "Yes.",
    "그날 저녁 나룻배는 늦게 들어왔고 아무도 등불을 가져오지 않았다.",
    "She counted the crates twice. The first sum did not agree with the paper in her hand."};

inline std::string story(std::string_view before, std::string_view after) {
  return join(k_story, "", [&](std::string_view paragraph) { return fmt::format("{}{}{}", before, paragraph, after); });
}

inline std::string page(std::string_view body) {
  return fmt::format(
      "<html xmlns='http://www.w3.org/1999/xhtml'><head><title>The Quay</title>\n"
      "<style>p {{ color: black }}</style></head><body>\n{}</body></html>",
      body);
}

inline std::string chapter() {
  return page("<h1>The Quay</h1>\n" + story("<p>", "</p>\n") +
              "<figure><img src='a.png' alt='A boat at dusk'/>\n<figcaption>Low tide</figcaption></figure>\n"
              "<p>He <i>would</i> not<a epub:type='noteref' href='#n'>a</a> run <code>make all</code> again.</p>\n"
              "<p><ruby>山<rt>やま</rt></ruby>は遠い。</p>\n"
              "<table><tr><td>Salt &amp; pepper</td></tr></table>\n"
              "<svg><text>North pier</text></svg>\n<pre><code>print(crates)</code></pre>\n"
              "<aside id='n'><p>It was a custom of the port.</p></aside>\n");
}

/// Its spine is a.xhtml, b.xhtml and c.xhtml.
inline std::string epub(const std::string& second = page("<h1>Morning</h1>\n<p>The fog had lifted.</p>\n")) {
  const std::string item = " media-type='application/xhtml+xml'/>";
  return pack_zip(std::vector<ZipEntry>{
      {"mimetype", "application/epub+zip"},
      {"META-INF/container.xml", "<container><rootfile full-path='book.opf'/></container>"},
      {"book.opf",
       "<package><metadata><dc:title>Crates</dc:title><dc:creator>Ann Lee</dc:creator></metadata><manifest>"
       "<item id='a' href='a.xhtml'" +
           item + "<item id='b' href='b.xhtml'" + item + "<item id='c' href='c.xhtml'" + item +
           "<item id='n' href='nav.xhtml' properties='nav'" + item +
           "<item id='x' href='toc.ncx' media-type='application/x-dtbncx+xml'/></manifest>"
           "<spine><itemref idref='a'/><itemref idref='b'/><itemref idref='c'/></spine></package>"},
      {"a.xhtml", chapter()},
      {"b.xhtml", second},
      {"c.xhtml", page("<h1>Noon</h1>\n<p>Nobody spoke of it.</p>\n")},
      {"nav.xhtml",
       page("<nav><ol><li><a href='a.xhtml'>I. The Quay</a></li>\n<li><a href='c.xhtml'>Noon</a></li></ol></nav>")},
      {"toc.ncx", "<ncx><docAuthor><text>Ann Lee</text></docAuthor><navLabel><text>The Quay</text></navLabel></ncx>"}});
}

inline std::string fb2() {
  return "<FictionBook xmlns='fb'><description><title-info><author><last-name>Lee</last-name></author>\n"
         "<book-title>Crates</book-title>\n<annotation><p>A tale of a "
         "port.</p></annotation></title-info></description>\n"
         "<body><section><title><p>The Quay</p></title>\n<epigraph><p>Time and tide.</p>\n"
         "<text-author>A proverb</text-author></epigraph>\n" +
         story("<p>", "</p>\n") +
         "<poem><stanza><v>Row, brothers, row</v></stanza></poem>\n<image href='#a' alt='A boat at dusk'/>\n"
         "<p>He <emphasis>would</emphasis> not go.<a type='note' href='#n'>a</a></p></section></body>\n"
         "<body name='notes'><section id='n'><p>It was a custom of the port.</p></section></body>\n"
         "<binary id='a'>QUJDREVGRw==</binary></FictionBook>";
}

inline std::string docx() {
  const std::string before = "<w:p><w:r><w:t>";
  const std::string after = "</w:t></w:r></w:p>";
  const auto link = [](std::string_view type, std::string_view target) {
    return fmt::format("<Relationship Id='{0}' Type='http://x/{0}' Target='{1}'/>", type, target);
  };
  return pack_zip(std::vector<ZipEntry>{
      {"_rels/.rels", "<Relationships>" + link("officeDocument", "word/document.xml") +
                          link("core-properties", "core.xml") + "</Relationships>"},
      {"core.xml", "<core><dc:title>Crates</dc:title><dc:creator>Ann Lee</dc:creator></core>"},
      {"word/_rels/document.xml.rels", "<Relationships>" + link("footnotes", "notes.xml") + link("header", "top.xml") +
                                           link("comments", "comments.xml") + "</Relationships>"},
      {"word/document.xml",
       "<w:document><w:body>" + story(before, after) +
           "<w:p><w:r><w:t>He wo</w:t></w:r><w:del><w:r><w:delText>never</w:delText></w:r></w:del>"
           "<w:r><w:t>uld not go.</w:t></w:r><w:moveFrom><w:r><w:t>Moved away.</w:t></w:r></w:moveFrom></w:p>"
           "<w:p><w:r><w:drawing><wp:docPr name='Box 1' descr='A boat at dusk'/><w:txbxContent>" +
           before + "North pier" + after + "</w:txbxContent></w:drawing></w:r></w:p><w:tbl><w:tr><w:tc>" + before +
           "Salt &amp; pepper" + after + "</w:tc></w:tr></w:tbl></w:body></w:document>"},
      {"word/notes.xml",
       "<w:footnotes><w:footnote>" + before + "It was a custom." + after + "</w:footnote></w:footnotes>"},
      {"word/comments.xml", "<w:comments><w:comment>" + before + "Is it true?" + after + "</w:comment></w:comments>"},
      {"word/top.xml", "<w:hdr>" + before + "Crates" + after + "</w:hdr>"}});
}

inline std::string markdown() {
  return "---\ntitle: Crates\nauthor: Ann Lee\n---\n\n# The Quay {#quay}\n\n" + story("", "\n\n") +
         "He *would* not[^why] run `make all` at [the pier](https://example.org \"tip\") for $x + y$ or $5.\n\n"
         "![A boat at dusk](a.png)\n\n> - [x] Low tide at <https://example.org>\n\n| Salt &amp; pepper |\n|---|\n\n"
         "<div>North pier</div>\n\n```python\nprint(crates)\n```\n\n[ref]: https://example.org\n\n[^why]: Custom.\n";
}

inline std::vector<File> in_every_format() {
  const ZipEntry zipped{"a.fb2", fb2()};
  return {{"a.epub", epub()},
          {"a.fb2", fb2()},
          {"a.fb2.zip", pack_zip({&zipped, 1})},
          {"a.docx", docx()},
          {"a.md", markdown()},
          {"a.html", chapter()},
          {"a.txt",
           "Chapter 1\n\n" + story("", "\n\n") + "山《やま》は遠い［＃「遠い」に傍点］。\n\n他读了《红楼梦》。\n"}};
}

}  // namespace tomeglot::ledger_books
