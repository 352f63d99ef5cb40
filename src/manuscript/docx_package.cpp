#include "manuscript/docx_package.hpp"

#include "container/xml.hpp"
#include "manuscript/markup.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_ooxml = "http://schemas.openxmlformats.org";

std::string word_part(std::string_view root, std::string_view content) {
  return fmt::format(
      R"({0}<w:{1} xmlns:w="{3}/wordprocessingml/2006/main" xmlns:r="{3}/officeDocument/2006/relationships")"
      R"( xmlns:wp="{3}/drawingml/2006/wordprocessingDrawing" xmlns:a="{3}/drawingml/2006/main")"
      R"( xmlns:pic="{3}/drawingml/2006/picture">{2}</w:{1}>)",
      k_xml_declaration, root, content, k_ooxml);
}

std::string paragraph_style(std::string_view id, std::string_view name, std::string_view layout,
                            std::string_view font) {
  return fmt::format(R"(<w:style w:type="paragraph" w:styleId="{}"><w:name w:val="{}"/><w:basedOn w:val="Normal"/>)"
                     R"(<w:qFormat/><w:pPr>{}</w:pPr><w:rPr>{}</w:rPr></w:style>)",
                     id, name, layout, font);
}

std::string character_style(std::string_view id, std::string_view name, std::string_view font) {
  return fmt::format(R"(<w:style w:type="character" w:styleId="{}"><w:name w:val="{}"/><w:rPr>{}</w:rPr></w:style>)",
                     id, name, font);
}

std::string word_styles(const Language& language) {
  std::string styles = fmt::format(
      R"(<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>)"
      R"(<w:sz w:val="24"/><w:szCs w:val="24"/><w:lang w:val="{0}" w:eastAsia="{0}" w:bidi="{0}"/></w:rPr></w:rPrDefault>)"
      R"(<w:pPrDefault><w:pPr><w:spacing w:after="120"/></w:pPr></w:pPrDefault></w:docDefaults>)"
      R"(<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>)",
      language.tag);
  for (int level = 1; level <= 6; ++level) {
    styles += paragraph_style(
        fmt::format("Heading{}", level), fmt::format("heading {}", level),
        fmt::format(
            R"(<w:keepNext/><w:spacing w:before="360" w:after="240"/><w:jc w:val="center"/><w:outlineLvl w:val="{}"/>)",
            level - 1),
        fmt::format(R"(<w:b/><w:bCs/><w:sz w:val="{0}"/><w:szCs w:val="{0}"/>)", std::max(24, 40 - 4 * level)));
  }
  return styles + paragraph_style("Quote", "Quote", R"(<w:ind w:left="720" w:right="720"/>)", "") +
         paragraph_style("Verse", "Verse", R"(<w:ind w:left="1080"/>)", "") +
         paragraph_style("Code", "Code", R"(<w:ind w:left="360"/>)", "") +
         paragraph_style("Centered", "Centered", R"(<w:jc w:val="center"/>)", "") +
         paragraph_style("FootnoteText", "footnote text", R"(<w:spacing w:after="40"/>)",
                         R"(<w:sz w:val="20"/><w:szCs w:val="20"/>)") +
         character_style("Source", "Source", R"(<w:color w:val="808080"/>)") +
         character_style("FootnoteReference", "footnote reference", R"(<w:vertAlign w:val="superscript"/>)") +
         character_style("Hyperlink", "Hyperlink", R"(<w:color w:val="0563C1"/><w:u w:val="single"/>)");
}

std::string core_properties(const Manuscript& book) {
  return fmt::format(
      R"({}<cp:coreProperties xmlns:cp="{}/package/2006/metadata/core-properties")"
      R"( xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{}</dc:title><dc:creator>{}</dc:creator>)"
      R"(<dc:description>{}</dc:description><dc:identifier>urn:uuid:{}</dc:identifier>)"
      R"(<dc:language>{}</dc:language></cp:coreProperties>)",
      k_xml_declaration, k_ooxml, escape_xml(book.title), escape_xml(join(book.authors, "; ")),
      escape_xml(book.description), book.uuid, book.languages.target.tag);
}

std::string content_types(const Manuscript& book) {
  std::string types =
      R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
      R"(<Default Extension="xml" ContentType="application/xml"/>)";
  const auto add = [&](std::string_view part, std::string_view type) {
    types += fmt::format(R"(<Override PartName="/{}" ContentType="{}"/>)", part, type);
  };
  for (const std::string_view part : {"document", "styles", "settings", "footnotes"}) {
    add(fmt::format("word/{}.xml", part),
        fmt::format("application/vnd.openxmlformats-officedocument.wordprocessingml.{}{}+xml", part,
                    part == "document" ? ".main" : ""));
  }
  add("docProps/core.xml", "application/vnd.openxmlformats-package.core-properties+xml");
  for (size_t index = 0; index < book.pictures.size(); ++index) {
    add("word/media/" + file_name_of(book, index), book.pictures[index].media_type);
  }
  return fmt::format(R"({}<Types xmlns="{}/package/2006/content-types">{}</Types>)", k_xml_declaration, k_ooxml, types);
}

}  // namespace

std::string Relationships::add(std::string_view type, std::string_view target) {
  std::string id = fmt::format("rId{}", ++m_count);
  m_items += fmt::format(
      R"(<Relationship Id="{}" Type="{}/{}/{}" Target="{}"{}/>)", id, k_ooxml,
      type == "core-properties" ? "package/2006/relationships/metadata" : "officeDocument/2006/relationships", type,
      escape_attribute(target), type == "hyperlink" ? R"( TargetMode="External")" : "");
  return id;
}

std::string Relationships::xml() const {
  return fmt::format(R"({}<Relationships xmlns="{}/package/2006/relationships">{}</Relationships>)", k_xml_declaration,
                     k_ooxml, m_items);
}

std::string pack_docx(const Manuscript& book, DocxPart body, const DocxPart& footnotes) {
  constexpr std::string_view k_settings =
      R"(<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr><w:compat><w:compatSetting)"
      R"( w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>)";
  Relationships package;
  package.add("officeDocument", "word/document.xml");
  package.add("core-properties", "docProps/core.xml");
  for (const std::string_view part : {"styles", "settings", "footnotes"}) {
    body.relationships.add(part, fmt::format("{}.xml", part));
  }
  std::vector<ZipEntry> entries{
      {"[Content_Types].xml", content_types(book)},
      {"_rels/.rels", package.xml()},
      {"docProps/core.xml", core_properties(book)},
      {"word/document.xml", word_part("document", wrapped("w:body", body.content))},
      {"word/_rels/document.xml.rels", body.relationships.xml()},
      {"word/footnotes.xml", word_part("footnotes", fmt::format("{}{}", k_footnote_separators, footnotes.content))},
      {"word/_rels/footnotes.xml.rels", footnotes.relationships.xml()},
      {"word/styles.xml", word_part("styles", word_styles(book.languages.target))},
      {"word/settings.xml", word_part("settings", k_settings)},
  };
  for (size_t index = 0; index < book.pictures.size(); ++index) {
    entries.push_back({"word/media/" + file_name_of(book, index), book.pictures[index].bytes});
  }
  return pack_zip(entries);
}

}  // namespace tomeglot
