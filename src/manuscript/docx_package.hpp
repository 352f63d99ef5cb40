#pragma once

#include "container/zip.hpp"
#include "manuscript/manuscript.hpp"

namespace tomeglot {

/// What a part of a Word file refers to outside itself.
class Relationships {
 public:
  /// Returns its id. `type` is the last word of its URL: "image".
  std::string add(std::string_view type, std::string_view target);
  std::string xml() const;

 private:
  std::string m_items;
  size_t m_count = 0;
};

struct DocxPart {
  std::string content;  ///< of its root element
  Relationships relationships;
};

/// Adds the styles, settings and properties. Those styles are Heading1 to 6, Quote, Verse, Code, Centered,
/// FootnoteText, Source, FootnoteReference and Hyperlink.
std::string pack_docx(const Manuscript& book, DocxPart body, const DocxPart& footnotes);

}  // namespace tomeglot
