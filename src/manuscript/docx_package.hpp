#pragma once

#include "container/zip.hpp"
#include "manuscript/manuscript.hpp"

namespace tomeglot {

/// The lines that Word draws above the footnotes of a page.
constexpr std::string_view k_footnote_separators =
    R"(<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>)"
    R"(<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>)";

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
