#include "exchange/handout.hpp"
#include "exchange/inline_codes.hpp"
#include "manuscript/markup.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

std::string tmx_code(const Tag& tag, const Code& code) {
  const std::string_view type = k_code_types[code.meaning];
  const std::string native = escape_xml(code.meaning == Code::Meaning::literal ? code.text : tag.spelling());
  switch (tag.shape) {
    case Tag::Shape::opening:
      return fmt::format(R"(<bpt i="{0}" x="{0}" type="{1}">{2}</bpt>)", tag.number, type, native);
    case Tag::Shape::closing:
      return fmt::format(R"(<ept i="{}">{}</ept>)", tag.number, native);
    default:
      return fmt::format(R"(<ph x="{}" type="{}">{}</ph>)", tag.number, type, native);
  }
}

}  // namespace

std::string handout_as_tmx(const Handout& handout) {
  const LanguagePair& languages = handout.edition.languages;
  std::string body;
  for (size_t index = 0; index < handout.units().size(); ++index) {
    const Unit& unit = handout.units()[index];
    const std::optional<std::string>& translation = handout.edition.translations[index];
    if (!translation || !handout.includes(unit) || is_left_out(*translation)) {
      continue;
    }
    const auto variant = [&](const Language& language, std::string_view text) {
      return fmt::format("<tuv xml:lang=\"{}\"><seg>{}</seg></tuv>\n", language.tag, with_codes(text, unit, tmx_code));
    };
    body += fmt::format(
        "<tu tuid=\"{}\">\n<prop type=\"x-chapter\">{}</prop>\n<prop type=\"x-origin\">{}</prop>\n{}{}</tu>\n",
        handout.info[index].id, unit.chapter, handout.info[index].is_edited ? "person" : "model",
        variant(languages.source, unit.text), variant(languages.target, *translation));
  }
  return fmt::format(
      "{0}<tmx version=\"1.4\">\n"
      R"(<header creationtool="{1}" creationtoolversion="{2}" segtype="paragraph" o-tmf="{1}" adminlang="en")"
      " srclang=\"{3}\" datatype=\"plaintext\">\n<prop "
      "type=\"x-book\">{4}</prop>\n</header>\n<body>\n{5}</body>\n</tmx>\n",
      k_xml_declaration, k_tool_name, TOMEGLOT_VERSION, languages.source.tag, xml_line(handout.book_name), body);
}

}  // namespace tomeglot
