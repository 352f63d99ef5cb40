#include "exchange/word/paragraphs.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "formats/docx/docx_syntax.hpp"
#include "formats/docx/parts.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Flow = WordParagraph::Flow;

struct Tracking {
  bool is_inserted = false;
  bool is_deleted = false;
};

/// Whether a word processor fills the field in anew, which is no one's edit.
bool updates_itself(std::string_view instruction) {
  return is_one_of(ascii_lower(split(trim(instruction), ' ')[0]),
                   "date filename numpages page pageref printdate savedate time");
}

/// Flattens the trees that DocxSyntax reads.
struct ParagraphCollector {
  std::vector<WordParagraph> paragraphs;
  std::vector<std::pair<std::string, ByteRange>> note_marks;  ///< where each leads, and the runs that hold it
  WordParagraph open;
  StyledText untracked;
  std::string instruction;                                    ///< of the innermost field
  size_t note = 0;                                            ///< the one that is being read
  std::map<std::string, size_t, std::less<>> comment_starts;  ///< in the open paragraph, by their ids
  std::map<std::string, WordComment> comments;
  std::vector<const XmlNode*> text_boxes;  ///< of the open paragraph

  /// A note or a text box has a `host`: the runs of the paragraph that it belongs to.
  void add_blocks(const XmlNode& container, Flow flow, std::optional<ByteRange> host, bool is_in_cell = false) {
    const bool has_columns = container.name == "tr" && std::ranges::count(container.children, "td", &XmlNode::name) > 1;
    for (const XmlNode& child : container.children) {
      if (child.has_attribute(k_paragraph_format)) {
        open.flow = flow;
        open.note = note;
        open.is_in_cell = is_in_cell;
        open.is_inset = host.has_value();
        open.runs = host.value_or(child.content);
        instruction.clear();
        add_inline(child, {}, 0);
        if (!child.has_attribute(k_runs_on) || open.styled.words().empty()) {
          end_paragraph();
        }
      } else if (child.attribute(k_change) != "deleted") {
        add_blocks(child, has_columns && &child == &container.child("td") ? Flow::first_column : flow, host,
                   is_in_cell || child.name == "td");
      }
    }
    end_paragraph();
  }

  void end_paragraph() {
    comment_starts.clear();
    WordParagraph paragraph = std::exchange(open, {});
    const std::string before = std::exchange(untracked, {}).trimmed().text;
    if (!is_blank(paragraph.styled.words())) {
      paragraph.styled = paragraph.styled.trimmed();
      paragraph.untracked = before.empty() ? paragraph.styled.text : before;
      paragraphs.push_back(paragraph);
    }
    for (const XmlNode* box : std::exchange(text_boxes, {})) {
      add_blocks(*box, paragraph.flow, paragraph.runs);
    }
  }

  void add_inline(const XmlNode& node, Tracking tracking, char look) {
    tracking.is_inserted |= node.attribute(k_change) == "inserted";
    tracking.is_deleted |= node.attribute(k_change) == "deleted";
    if (const std::string_view shown = node.attribute(k_look); !shown.empty()) {
      look = static_cast<char>((contains(shown, "i") ? k_italic_look : 0) | (contains(shown, "b") ? k_bold_look : 0));
    }
    if (is_one_of(node.attribute(k_field_border), "begin end")) {
      instruction.clear();
    } else if (node.has_attribute(k_is_object)) {
      instruction += node.attribute(k_field_instruction);
    }
    follow_comments(node);
    if (node.name == "rt" || updates_itself(node.attribute(k_field_instruction)) ||
        (node.has_attribute(k_look) && updates_itself(instruction))) {
      return;
    }
    if (node.is_text()) {
      add(compose_accents(collapse_spaces(node.text)), look, tracking);
    } else if (node.has_attribute(k_is_object) && node.name != "span") {
      add_object(node, tracking);
    } else {
      std::ranges::for_each(node.children, [&](const XmlNode& child) { add_inline(child, tracking, look); });
    }
  }

  void follow_comments(const XmlNode& node) {
    if (node.has_attribute(k_comment_start)) {
      comment_starts.emplace(node.attribute(k_comment_start), open.styled.text.size());
    } else if (node.has_attribute(k_comment_mark)) {
      const std::string id(node.attribute(k_comment_mark));
      const std::string quote =
          open.styled.slice({look_up(comment_starts, id).value_or(0), open.styled.text.size()}).words();
      const bool is_after_last = open.styled.text.empty() && !paragraphs.empty();
      comments[id] = {.quote = quote, .paragraph = paragraphs.size() - (is_after_last ? 1 : 0)};
    }
  }

  void add_object(const XmlNode& node, Tracking tracking) {
    const char sign = node.name == "br" ? k_line_sign : (node.name == "a" ? k_note_sign : k_picture_sign);
    add({&sign, 1}, 0, tracking);
    if (sign == k_note_sign && !tracking.is_deleted) {
      note_marks.emplace_back(node.attribute("href"), open.runs);
      open.marked_notes.push_back(note_marks.size());
    }
    for (const XmlNode& child : node.children) {
      if (child.name == "inset" && !child.has_attribute("hidden") && !tracking.is_deleted) {
        text_boxes.push_back(&child);
      }
    }
  }

  void add(std::string_view text, char look, Tracking tracking) {
    open.styled.append(tracking.is_deleted ? "" : text, look);
    untracked.append(tracking.is_inserted ? "" : text);
  }
};

}  // namespace

WordText read_word_text(const ZipArchive& archive) {
  const auto read = [&](const std::string& path) { return path.empty() ? XmlEntry() : read_xml_entry(archive, path); };
  const std::string main = main_part_of(archive);
  const auto context = std::make_shared<DocxContext>(
      DocxContext{DocxStyles(read(related_part(archive, main, "styles")).root),
                  related_part(archive, main, "footnotes"), related_part(archive, main, "endnotes")});
  const DocxSyntax syntax(context, {});
  const XmlEntry body = read_xml_entry(archive, main);
  ParagraphCollector collector;
  collector.add_blocks(syntax.read_with_changes(body), Flow::body, std::nullopt);
  for (const std::string& path : {context->footnotes, context->endnotes}) {
    const XmlNode part = syntax.read_with_changes(read(path));
    std::map<std::string, const XmlNode*> notes;
    for (const XmlNode& note : part.children) {
      notes.emplace(fmt::format("/{}#{}", path, note.attribute("id")), &note);
    }
    collector.note = 0;
    for (const auto& [link, host] : std::vector(collector.note_marks)) {  // a copy, as a note may hold marks too
      ++collector.note;
      if (const auto note = notes.extract(link)) {
        collector.add_blocks(*note.mapped(), Flow::notes, host);
      }
    }
  }
  WordText text{std::move(collector.paragraphs)};
  for (const XmlNode* bookmark : body.root.find_all("bookmarkStart")) {
    text.bookmarks.emplace_back(bookmark->attribute("*:name"));
  }
  const XmlNode comments = read(related_part(archive, main, "comments")).root;
  for (const XmlNode* node : comments.find_all("comment")) {
    if (auto comment = look_up(collector.comments, std::string(node->attribute("*:id")))) {
      comment->author = tidy_line(node->attribute("*:author"));
      comment->text = tidy_line(join(node->find_all("p"), " ", [](const XmlNode* paragraph) {
        return join(paragraph->find_all("t"), "", &XmlNode::inner_text);
      }));
      text.comments.push_back(std::move(*comment));
    }
  }
  return text;
}

}  // namespace tomeglot
