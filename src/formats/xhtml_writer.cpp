#include <utility>

#include "book/tags.hpp"
#include "formats/xhtml.hpp"

namespace tomeglot {

std::string render_xhtml(std::string_view tagged, const std::vector<Code>& codes) {
  const std::vector<Piece> pieces = split_tags(tagged);
  std::string xhtml;
  bool in_link = false;
  std::string held_back;  // a note mark is a link, and links cannot nest
  for (size_t index = 0; index < pieces.size(); ++index) {
    const auto& tag = pieces[index].tag;
    if (!tag) {
      xhtml += escape_xml(pieces[index].text);
      continue;
    }
    const Code& code = codes.at(tag->number - 1);
    const bool is_link = code.meaning == Code::Meaning::link;
    if (code.meaning == Code::Meaning::literal) {
      xhtml += escape_xml(code.opening);
    } else if (tag->shape == Tag::Shape::single) {
      (in_link && code.meaning == Code::Meaning::note_mark ? held_back : xhtml) += code.opening;
    } else if (tag->shape == Tag::Shape::closing) {
      xhtml += code.closing + (is_link ? std::exchange(held_back, "") : "");
      in_link = in_link && !is_link;
    } else if (!code.is_target && index + 1 < pieces.size() && pieces[index + 1].tag == tag->closing()) {
      ++index;
    } else {
      xhtml += code.opening;
      in_link = in_link || is_link;
    }
  }
  return xhtml;
}

}  // namespace tomeglot
