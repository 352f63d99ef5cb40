#include <algorithm>
#include <set>

#include "container/xml_entry.hpp"
#include "exchange/inline_codes.hpp"
#include "exchange/word/labelled.hpp"
#include "exchange/word/paragraphs.hpp"
#include "formats/docx/added_parts.hpp"
#include "formats/docx/parts.hpp"
#include "manuscript/markup.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Puts the comments and the stamp into a Word file, which may be an author's own, with comments of theirs.
class Annotator {
 public:
  Annotator(const ZipArchive& archive, const Handout& handout)
      : m_archive(archive), m_handout(handout), m_main(read_xml_entry(archive, main_part_of(archive))) {
    m_declaration =
        prefix_of(m_main.root, m_main.bytes) == "w:" ? "" : attribute_if_any("xmlns:w", word_namespace_of(m_main));
    XmlNode own_comments;
    if (const std::string path = related_part(archive, m_main.path, "comments"); !path.empty()) {
      own_comments = read_xml_entry(archive, path).root;
    }
    // LibreOffice 7.4 loses the words of footnotes if a comment has the id of one.
    constexpr int k_above_any_note = 1'000'000;
    m_next_id =
        std::max({k_above_any_note, next_id_of(m_main.root, "bookmarkStart"), next_id_of(own_comments, "comment")});
  }

  std::string annotate() {
    Splicer file(m_main.bytes);
    for (const WordParagraph& paragraph : read_word_text(m_archive).paragraphs) {
      for (const UnitLabel& label : find_labels(paragraph.styled.text)) {
        if (label.kind == UnitLabel::Kind::first_part) {
          stamp_chapter(label.unit, paragraph, file);
          comment_on(label.unit, paragraph, file);
        }
      }
    }
    ChangedParts changed{{m_main.path, without_labels(file.result())}};
    for (const std::string& path : m_archive.entries()) {
      const bool may_have_labels = extension_of(to_path(path)) == ".xml" && path != m_main.path;
      if (const std::string bytes = may_have_labels ? read_entry(m_archive, path) : ""; !find_labels(bytes).empty()) {
        changed.emplace(path, without_labels(bytes));
      }
    }
    if (!m_comments.empty()) {
      append_to_part(m_archive, m_main, "comments", m_comments, changed);
    }
    return m_archive.rewritten(changed);
  }

 private:
  /// Each chapter has one, so that it may be copied into a file of its own.
  void stamp_chapter(size_t unit, const WordParagraph& paragraph, Splicer& file) {
    const int chapter = m_handout.units().at(unit).chapter;
    if (!paragraph.is_inset && m_stamped.insert(chapter).second) {
      file.insert(paragraph.runs.begin,
                  fmt::format(R"(<w:bookmarkStart{0} w:id="{1}" w:name="{2}{3}_{4}"/><w:bookmarkEnd{0} w:id="{1}"/>)",
                              m_declaration, m_next_id++, k_stamp_bookmark, m_handout.stamp, chapter));
    }
  }

  void comment_on(size_t unit, const WordParagraph& paragraph, Splicer& file) {
    std::vector<Finding> findings = m_handout.info.at(unit).findings;
    if (!m_handout.edition.translations[unit] && findings.empty()) {
      findings.push_back({FindingKind::untranslated, "this is still the source"});
    }
    // Word allows no comment in a text box, and LibreOffice does not open a file with one in a note.
    constexpr size_t k_excerpt = 40;
    const std::string inset =
        paragraph.is_inset ? fmt::format("“{}” ", keep_start(without_labels(paragraph.styled.words()), k_excerpt)) : "";
    std::vector<Comment> comments = transformed(findings, [](const Finding& finding) {
      return Comment{.author = std::string(k_tool_name), .text = note_on(finding)};
    });
    std::ranges::copy_if(m_handout.info.at(unit).comments, std::back_inserter(comments),
                         [](const Comment& comment) { return comment.standing == Comment::Standing::open; });
    for (const Comment& comment : comments) {
      const std::string quote = comment.quote.empty() ? inset : fmt::format("“{}” ", comment.quote);
      const int id = m_next_id++;
      file.insert(paragraph.runs.begin, fmt::format(R"(<w:commentRangeStart{} w:id="{}"/>)", m_declaration, id));
      file.insert(paragraph.runs.end,
                  fmt::format(R"(<w:commentRangeEnd{0} w:id="{1}"/><w:r{0}><w:commentReference w:id="{1}"/></w:r>)",
                              m_declaration, id));
      m_comments +=
          fmt::format(R"(<w:comment{} w:id="{}" w:author="{}"><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:comment>)",
                      m_declaration, id, escape_attribute(comment.author), xml_line(quote + comment.text));
    }
  }

  const ZipArchive& m_archive;
  const Handout& m_handout;
  XmlEntry m_main;
  std::string m_declaration;  ///< of the prefix `w`, where the file has another
  std::set<int> m_stamped;
  std::string m_comments;
  int m_next_id = 0;
};

}  // namespace

std::string handout_as_docx(const Handout& handout, WordLayout layout) {
  const std::string bytes = labelled_docx(handout, layout);
  return Annotator(ZipArchive(bytes, handout.book_name), handout).annotate();
}

}  // namespace tomeglot
