#include <algorithm>

#include "container/limits.hpp"
#include "container/tree_builder.hpp"
#include "formats/markdown/markdown_syntax.hpp"
#include "formats/readers.hpp"
#include "formats/text/conventions.hpp"
#include "formats/text/wrapping.hpp"
#include "formats/units/headings.hpp"
#include "text/charset.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// The translation keeps the source's blank lines, indents and line ends.
class PlainTextSyntax : public Syntax {
 public:
  XmlNode parse(std::string_view bytes, std::string_view name) const override {
    TreeBuilder tree(bytes, name);
    bool is_in_legend = false;
    for (const std::string_view paragraph : split_paragraphs(without_bom(bytes))) {
      const ByteRange range = range_of(paragraph, bytes);
      tree.open("p", {range.begin, range.begin});
      add_plain_words(tree, bytes, range);
      XmlNode& block = tree.current();
      if (is_marked_as_heading(paragraph) || looks_like_heading(tidy_line(block.inner_text()))) {
        block.name = "h2";
      }
      is_in_legend = paragraph == k_aozora_legend || (is_in_legend && !paragraph.starts_with("-----"));
      if (is_in_legend) {
        block.attributes.emplace_back("translate", "no");
      }
      tree.close({range.end, range.end});
    }
    return tree.finish();
  }

  void write(const Change& change, const Writing& writing) const override {
    Splicer& file = writing.file;
    const std::string_view bytes = file.original();
    const ByteRange block = change.passage.block->range;
    std::string line;
    for (const Fragment& fragment : change.fragments) {
      using enum Fragment::Kind;
      if (fragment.kind == paragraph_break) {
        line += gap_beside(block, bytes);
      } else if (fragment.kind == note) {
        const std::string mark = fmt::format("[*{}]", writing.notes.next_number());
        line += mark;
        writing.notes.written.push_back(fmt::format("{} {}", mark, join(fragment.note, "", words_of)));
      } else if (fragment.node == nullptr) {
        line += words_of(fragment);
      } else {
        const XmlNode& node = *fragment.node;
        line += (fragment.kind == whole ? node.range : (fragment.kind == opening ? node.start_tag() : node.end_tag()))
                    .in(bytes);
      }
    }
    file.replace(range_of(change.passage, bytes), std::move(line));
    if (writing.shows_source_of(change.passage)) {
      file.replace(block,
                   writing.edition.in_order("> " + tidy_line(block.in(bytes)), line_end_of(bytes), file.read(block)));
    }
  }

  void add_notes(const XmlNode& /*root*/, const Writing& writing) const override {
    append_paragraphs(writing.file, writing.notes.written);
  }

 private:
  static std::string words_of(const Fragment& fragment) {
    return fmt::format("{0}{1}{2}{1}{0}", fragment.look.strong ? "**" : "", fragment.look.emphasis ? "_" : "",
                       fragment.text);
  }

  /// The smaller of the gaps around a paragraph: a line end or two, and the indent.
  static std::string gap_beside(ByteRange block, std::string_view bytes) {
    const size_t start = block.begin == 0 ? 0 : bytes.find_last_not_of(k_ascii_spaces, block.begin - 1) + 1;
    const size_t end = bytes.find_first_not_of(k_ascii_spaces, block.end);
    const std::string_view after = end == std::string_view::npos ? "" : ByteRange{block.end, end}.in(bytes);
    const std::string_view before = start == 0 ? "" : ByteRange{start, block.begin}.in(bytes);
    const std::string_view gap = before.empty() || (!after.empty() && after.size() < before.size()) ? after : before;
    return gap.empty() ? fmt::format("{0}{0}", line_end_of(bytes)) : std::string(gap);
  }
};

/// Plain text and Markdown.
class TextDocument : public Document {
 public:
  TextDocument(Format format, std::string_view bytes, const std::string& name, std::string_view encoding,
               std::shared_ptr<const Syntax> syntax)
      : Document(format, name) {
    TextAllowance(name).spend_on_lines(bytes);
    std::string text = decode_text(std::string(bytes), name, encoding);
    if (const size_t zero = text.find('\0'); zero != std::string::npos) {
      throw InputError("{}:{}: a zero byte, so this is a damaged text, or not a book in a format that we know", name,
                       std::ranges::count(std::string_view(text).substr(0, zero), '\n') + 1);
    }
    assemble(add_page({.bytes = std::move(text), .syntax = std::move(syntax)}).attribute("lang"));
  }

  std::string write(const Edition& edition) const override {
    return translate(pages()[0], edition).value_or(pages()[0].bytes);
  }
};

}  // namespace

std::unique_ptr<Document> read_plain_text(std::string_view bytes, const std::string& name, std::string_view encoding) {
  return std::make_unique<TextDocument>(Format::text, bytes, name, encoding, std::make_shared<PlainTextSyntax>());
}

std::unique_ptr<Document> read_markdown(std::string_view bytes, const std::string& name, std::string_view encoding) {
  return std::make_unique<TextDocument>(Format::markdown, bytes, name, encoding, std::make_shared<MarkdownSyntax>());
}

}  // namespace tomeglot
