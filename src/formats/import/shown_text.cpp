#include "formats/import/shown_text.hpp"

#include <md4c.h>

#include "container/tag_soup.hpp"
#include "container/xml_entry.hpp"
#include "text/charset.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// It is not shown, or a joined book has its own: the contents, page numbers, and the titles and numbers of notes.
bool is_left_out_of_serial(const XmlNode& element, bool is_in_notes) {
  const std::string kinds =
      fmt::format("{} {} {}", element.attribute("epub:type"), element.attribute("role"), element.attribute("class"));
  return is_one_of(element.name,
                   "annotation binary description head nav rp script style stylesheet svg template "
                   "align del delText Fallback instrText moveFrom") ||
         element.has_attribute("hidden") || element.child("rPr").child("vanish").exists() ||
         (element.name == "html" && contains(element.find("nav").attribute("epub:type"), "toc")) ||
         contains_any(kinds, {"backlink", "noteref", "pagebreak", "pagenum"}) ||
         (is_in_notes && is_one_of(element.name, "h1 h2 h3 h4 h5 h6 title"));
}

void add_shown_text(const XmlNode& node, bool is_in_notes, std::string& text) {
  if (node.is_text()) {
    text += node.text + " ";
  } else if (!is_left_out_of_serial(node, is_in_notes)) {
    is_in_notes |=
        contains(node.attribute("epub:type"), "notes") || (node.name == "body" && node.has_attribute("name"));
    for (const XmlNode& child : node.children) {
      add_shown_text(child, is_in_notes, text);
    }
  }
}

std::string shown_in_markup(std::string_view utf8, const std::string& name, Soup soup) {
  std::string text;
  add_shown_text(parse_soup(utf8, name, soup), false, text);
  return text;
}

/// Without what stands between `opener` and `closer` within a line.
std::string without_spans(std::string_view text, std::string_view opener, std::string_view closer) {
  constexpr size_t k_longest_span = 1000;
  std::string rest;
  for (size_t at = text.find(opener); at != std::string_view::npos; at = text.find(opener)) {
    const std::string_view reach = text.substr(at, k_longest_span);
    const size_t end = reach.substr(0, reach.find('\n')).find(closer);
    rest += text.substr(0, at);
    text.remove_prefix(at + (end == std::string_view::npos ? opener.size() : end + closer.size()));
  }
  return rest.append(text);
}

std::string shown_in_markdown(std::string_view text, const std::string& name) {
  const size_t end_of_front_matter = text.starts_with("---") ? std::min(text.find("\n---"), text.find("\n...")) : 0;
  text.remove_prefix(end_of_front_matter == std::string_view::npos ? 0 : end_of_front_matter);
  const std::string markdown = without_spans(without_spans(text, "[^", "]"), "{", "}");
  const auto ignore = [](auto /*type*/, void* /*detail*/, void* /*html*/) { return 0; };
  const auto add = [](MD_TEXTTYPE type, const MD_CHAR* start, MD_SIZE size, void* html) {
    const std::string_view piece(start, size);
    *static_cast<std::string*>(html) += type == MD_TEXT_HTML     ? std::string(piece)
                                        : type == MD_TEXT_ENTITY ? " "
                                                                 : escape_xml(piece) + " ";
    return 0;
  };
  const MD_PARSER parser{.flags = MD_FLAG_TASKLISTS,
                         .enter_block = ignore,
                         .leave_block = ignore,
                         .enter_span = ignore,
                         .leave_span = ignore,
                         .text = add};
  std::string html;
  md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &html);
  return shown_in_markup(html, name, Soup::html);
}

/// By the names of the entries, and not by the package, so that a page which the package forgets is counted.
std::string shown_in_archive(std::string_view bytes, const std::string& name, Format format,
                             std::string_view encoding) {
  const ZipArchive archive(bytes, name);
  std::vector<std::string> entries = archive.entries();
  std::erase_if(entries, [&](const std::string& entry) {
    return entry.starts_with("__MACOSX") ||
           !(format == Format::docx ? is_one_of(entry, "word/document.xml word/endnotes.xml word/footnotes.xml")
                                    : is_one_of(extension_of(to_path(entry)), ".fb2 .htm .html .xhtml"));
  });
  archive.require_room_for(entries);
  return join(entries, " ", [&](const std::string& entry) {
    const std::string_view given = format == Format::zipped_fb2 ? encoding : "";
    return shown_in_markup(xml_to_utf8(read_entry(archive, entry), name, given), name, Soup::xml);
  });
}

}  // namespace

std::string shown_text(std::string_view bytes, const fs::path& file, Format format, std::string_view encoding) {
  const std::string name = path_text(file);
  switch (format) {
    case Format::text:
      // Aozora Bunko's notes to the typesetter.
      return without_spans(decode_text(std::string(bytes), name, encoding), "［＃", "］");
    case Format::markdown:
      return shown_in_markdown(without_bom(decode_text(std::string(bytes), name, encoding)), name);
    case Format::html:
      return shown_in_markup(bytes, name, Soup::html);
    case Format::fb2:
      return shown_in_markup(xml_to_utf8(std::string(bytes), name, encoding), name, Soup::xml);
    default:
      return shown_in_archive(bytes, name, format, encoding);
  }
}

}  // namespace tomeglot
