#include "book/tags.hpp"
#include "exchange/handout.hpp"
#include "exchange/inline_codes.hpp"
#include "manuscript/markup.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

std::string xliff_code(const Tag& tag, const Code& code) {
  if (tag.shape == Tag::Shape::closing) {
    return "</g>";
  }
  const std::string attributes = fmt::format(R"(id="{}" ctype="{}")", tag.number, k_code_types[code.meaning]);
  if (tag.shape == Tag::Shape::opening) {
    return fmt::format("<g {}>", attributes);
  }
  return fmt::format("<x {}{}/>", attributes,
                     attribute_if_any("equiv-text", code.meaning == Code::Meaning::literal ? code.text : ""));
}

std::string_view state_of(const UnitInfo& info, bool is_translated) {
  if (!is_translated) {
    return "needs-translation";
  }
  if (!info.findings.empty()) {
    return "needs-review-translation";
  }
  return info.is_edited ? "signed-off" : "translated";
}

std::string trans_unit(const Unit& unit, const std::optional<std::string>& translation, const UnitInfo& info) {
  const std::string_view state = state_of(info, translation.has_value());
  std::string xml = fmt::format(
      "<trans-unit id=\"{}\"{}{} xml:space=\"preserve\">\n<source>{}</source>\n<target state=\"{}\">{}</target>\n"
      "<context-group purpose=\"location\"><context context-type=\"sourcefile\">{}</context></context-group>\n",
      info.id, attribute_if_any("restype", unit.role == UnitRole::paragraph ? "" : k_unit_roles[unit.role]),
      attribute_if_any("approved", state == "signed-off" ? "yes" : ""), with_codes(unit.text, unit, xliff_code), state,
      with_codes(translation.value_or(""), unit, xliff_code), xml_line(unit.place));
  for (const Finding& finding : info.findings) {
    xml += fmt::format("<note from=\"{}\" annotates=\"target\">{}</note>\n", k_tool_name, escape_xml(note_on(finding)));
  }
  return xml + "</trans-unit>\n";
}

}  // namespace

std::string handout_as_xliff(const Handout& handout) {
  const Book& book = handout.document.book();
  std::vector<std::string> chapters(book.chapters.size());
  for (size_t index = 0; index < book.units.size(); ++index) {
    if (const Unit& unit = book.units[index]; unit.skipped.empty() && handout.includes(unit)) {
      chapters.at(unit.chapter - 1) += trans_unit(unit, handout.edition.translations[index], handout.info[index]);
    }
  }
  std::string body;
  for (size_t index = 0; index < chapters.size(); ++index) {
    if (!chapters[index].empty()) {
      body += fmt::format("<group id=\"chapter-{}\" restype=\"x-chapter\">\n{}</group>\n", index + 1, chapters[index]);
    }
  }
  const LanguagePair& languages = handout.edition.languages;
  return fmt::format(
      "{}<xliff version=\"1.2\" xmlns=\"urn:oasis:names:tc:xliff:document:1.2\">\n"
      R"(<file original="{}" source-language="{}" target-language="{}" datatype="plaintext" product-name="{}")"
      " build-num=\"{}\">\n<body>\n{}</body>\n</file>\n</xliff>\n",
      k_xml_declaration, escape_attribute(tidy_line(handout.book_name)), languages.source.tag, languages.target.tag,
      k_tool_name, handout.stamp, body);
}

}  // namespace tomeglot
