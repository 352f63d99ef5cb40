#pragma once

#include <functional>
#include <memory>

#include "formats/html/own_looks.hpp"
#include "formats/syntax.hpp"
#include "manuscript/markup.hpp"

namespace tomeglot {

/// XHTML and SVG. Other XML derives from it, and brings its tree to XHTML's names.
class XmlSyntax : public Syntax {
 public:
  XmlNode parse(std::string_view bytes, std::string_view name) const override;
  void write(const Change& change, const Writing& writing) const override;
  void add_notes(const XmlNode& root, const Writing& writing) const override;

 protected:
  /// What a person's own marks are written with.
  struct OwnMarkup {
    std::string prefix;  ///< of the elements
    LookElements looks;
    std::string_view paragraphs;  ///< the elements that can be split
    std::string_view line_break;  ///< for a split in any other
  };

  /// Nothing if the block can hold only text.
  virtual std::optional<OwnMarkup> own_markup_in(const XmlNode& block, std::string_view bytes) const;

  /// Adds a translator's note to those of the file, and returns its mark.
  virtual std::string write_note(std::string_view content, const OwnMarkup& markup, const Writing& writing) const;

  /// The source of a bilingual book, to go beside the block; nothing if the block cannot have such a sibling.
  virtual std::optional<std::string> source_block(const XmlNode& block, const Writing& writing) const;

  /// The same, to go beside the translation within its block.
  virtual std::string source_span(Nodes nodes, const Writing& writing) const;

  /// With no id, so that it can stand beside the original.
  static std::string copy_of(Nodes nodes, std::string_view bytes);

 private:
  virtual std::string_view language_attribute() const { return "xml:lang"; }
  virtual std::string_view span_gap() const { return " "; }  ///< between that and the translation
  virtual bool has_note_types() const { return false; }      ///< by which a reading system makes a note pop up
  std::string spell(const Change& change, const Writing& writing) const;
  std::string source_attributes(const XmlNode& model, std::string_view layout, const Edition& edition) const;
};

/// The page of an EPUB at `path`.
class XhtmlSyntax : public XmlSyntax {
 public:
  XhtmlSyntax(std::shared_ptr<const StyleSheets> sheets, std::string path, bool is_epub3)
      : m_sheets(std::move(sheets)), m_path(std::move(path)), m_is_epub3(is_epub3) {}

  XmlNode parse(std::string_view bytes, std::string_view name) const override;

 private:
  bool has_note_types() const override { return m_is_epub3; }

  std::shared_ptr<const StyleSheets> m_sheets;
  std::string m_path;
  bool m_is_epub3;
};

class HtmlSyntax : public XmlSyntax {
 public:
  XmlNode parse(std::string_view bytes, std::string_view name) const override;

 private:
  std::string_view language_attribute() const override { return "lang"; }
};

/// A file of which only a few elements are read, such as a package file. `pick` gives the children of a `head`.
class HeadSyntax : public XmlSyntax {
 public:
  using Picker = std::function<std::vector<XmlNode>(const XmlNode& root)>;

  explicit HeadSyntax(Picker pick) : m_pick(std::move(pick)) {}
  XmlNode parse(std::string_view bytes, std::string_view name) const override;

 private:
  Picker m_pick;
};

/// Without what identifies the element.
std::string start_tag_like(const XmlNode& element, std::string_view bytes);

/// An empty element with the node's id.
std::string anchor_for(const XmlNode& node);

/// For a head.
XmlNode renamed(const XmlNode& element, std::string_view name);
XmlNode author_node(std::string name);
XmlNode cover_node(std::string_view url);

}  // namespace tomeglot
