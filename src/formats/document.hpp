#pragma once

#include <memory>

#include "container/zip.hpp"
#include "formats/format.hpp"
#include "formats/syntax.hpp"
#include "formats/units/book_builder.hpp"

namespace tomeglot {

/// A book file. It keeps its own bytes as a skeleton, and writes by splicing translations into them.
///
/// Trees are ten times the size of their text and parsing is quick, so none is kept: a page is parsed again to be
/// written, and yields the same passages.
class Document : public NonCopyable {
 public:
  virtual ~Document() = default;

  const Book& book() const { return m_book; }
  Format format() const { return m_format; }
  std::string_view extension() const { return k_extensions[m_format]; }

  /// In its own format.
  virtual std::string write(const Edition& edition) const = 0;

  /// As its head names them.
  std::vector<std::string> authors() const;

  Manuscript manuscript(const Edition& edition) const;

 protected:
  enum class PageRole {
    text,
    remarks,     ///< is translated, but is no part of a conversion
    navigation,  ///< the same, and all of it is labels
  };

  struct Page {
    std::string path;
    std::string bytes;
    std::shared_ptr<const Syntax> syntax;
    PageRole role = PageRole::text;
    std::optional<std::string> ill_formed;  ///< what the file has, if `bytes` had to be mended
    size_t first_passage = 0;
  };

  /// Errors call the book `name`.
  Document(Format format, std::string name) : m_format(format), m_name(std::move(name)) {}

  const std::string& name() const { return m_name; }
  const std::vector<Page>& pages() const { return m_pages; }

  /// Returns its tree.
  XmlNode add_page(Page page);

  /// Adds pages that have no bytes yet. All are weighed against the limits before any is parsed.
  void add_entries(const ZipArchive& archive, std::vector<Page> entries);

  /// After the last page.
  void assemble(std::string_view declared_language);

  /// Nothing if none of its words change.
  std::optional<std::string> translate(const Page& page, const Edition& edition) const;
  std::optional<std::string> translate(const Page& page, const Edition& edition, OwnNotes& notes) const;

  virtual std::optional<std::string> read_picture(const std::string& path, const Edition& edition) const;

 private:
  /// With whole words and paragraphs. Errors call the page `place`.
  static XmlNode tree_of(const Page& page, std::string_view place);

  std::vector<Change> changes_of(const Page& page, const std::vector<Passage>& passages, const Edition& edition) const;

  /// A block without a passage goes with the next one of its page, or else with `chapter`, the last one so far.
  void exclude_other_chapters(std::vector<LooseBlock>& blocks, const Page& page, const std::vector<Passage>& passages,
                              const std::set<int>& wanted, int& chapter) const;

  Format m_format;
  std::string m_name;
  std::vector<Page> m_pages;
  size_t m_passages = 0;
  BookBuilder m_builder;
  Book m_book;
  std::vector<TextOrigin> m_origins;
};

}  // namespace tomeglot
