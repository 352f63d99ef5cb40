#include "container/codecs.hpp"
#include "container/xml_entry.hpp"
#include "formats/docx/added_parts.hpp"
#include "formats/docx/docx_syntax.hpp"
#include "formats/docx/parts.hpp"
#include "formats/html/xml_syntax.hpp"
#include "formats/readers.hpp"

namespace tomeglot {
namespace {

std::vector<XmlNode> head_of_properties(const XmlNode& core) {
  return {renamed(core.child("title"), "title"), renamed(core.child("description"), "desc"),
          renamed(core.child("subject"), "desc"), author_node(core.child("creator").inner_text())};
}

class Docx : public Document {
 public:
  Docx(std::string_view bytes, const std::string& name) : Document(Format::docx, name), m_archive(bytes, name) {
    const std::string main = main_part_of(m_archive);
    m_styles = related_part(m_archive, main, "styles");
    m_properties = related_part(m_archive, "", "core-properties");
    const XmlNode styles = m_styles.empty() ? XmlNode() : read_xml_entry(m_archive, m_styles).root;
    const auto context = std::make_shared<DocxContext>(DocxContext{
        DocxStyles(styles), related_part(m_archive, main, "footnotes"), related_part(m_archive, main, "endnotes")});

    std::vector<Page> parts;
    if (!m_properties.empty()) {
      parts.push_back({m_properties, "", std::make_shared<HeadSyntax>(head_of_properties)});
    }
    const auto list = [&](const std::vector<std::string>& paths, PageRole role) {
      for (const std::string& path : paths) {
        std::map<std::string, std::string, std::less<>> targets;
        for (const Relationship& each : relationships_of(m_archive, path)) {
          targets.emplace(each.id, each.target);
        }
        parts.push_back({path, "", std::make_shared<DocxSyntax>(context, std::move(targets)), role});
      }
    };
    list({main}, PageRole::text);
    list(related_parts(m_archive, main, "endnotes footnotes"), PageRole::text);
    list(related_parts(m_archive, main, "comments"), PageRole::remarks);
    list(related_parts(m_archive, main, "footer header"), PageRole::navigation);
    add_entries(m_archive, std::move(parts));
    assemble(styles.find("rPrDefault").find("lang").attribute("*:val"));
  }

  std::string write(const Edition& edition) const override {
    ChangedParts changed;
    OwnNotes notes{.first_number = free_footnote_id()};
    for (const Page& page : pages()) {
      if (auto translated = translate(page, edition, notes)) {
        changed.emplace(page.path,
                        edition.leaves_vertical_writing() ? written_across(*translated) : std::move(*translated));
      }
    }
    if (!notes.written.empty()) {
      add_footnotes(notes, changed);
    }
    for (const std::string& path : {m_styles, m_properties}) {
      if (!path.empty()) {
        changed[path] =
            declared(changed.contains(path) ? changed[path] : read_xml_entry(m_archive, path).bytes, edition);
      }
    }
    return m_archive.rewritten(changed);
  }

 private:
  int free_footnote_id() const {
    const std::string path = related_part(m_archive, main_part_of(m_archive), "footnotes");
    return path.empty() ? 1 : std::max(1, next_id_of(read_xml_entry(m_archive, path).root, "footnote"));
  }

  void add_footnotes(const OwnNotes& notes, ChangedParts& changed) const {
    const XmlEntry main = read_xml_entry(m_archive, main_part_of(m_archive));
    const std::string prefix = prefix_of(main.root, main.bytes);
    const std::string declaration = attribute_if_any(
        prefix.empty() ? "xmlns" : fmt::format("xmlns:{}", trim(prefix, ":")), word_namespace_of(main));
    int id = notes.first_number;
    const auto footnote = [&](const std::string& paragraph) {
      return fmt::format(R"(<{0}footnote{1} {0}id="{2}">{3}</{0}footnote>)", prefix, declaration, id++, paragraph);
    };
    append_to_part(m_archive, main, "footnotes", join(notes.written, "", footnote), changed);
    renumber_footnotes(m_archive, main.path, changed);
  }

  static std::string written_across(const std::string& part) {
    const XmlNode root = parse_xml(part, "");
    Splicer file(part);
    for (const XmlNode* section : root.find_all("sectPr")) {
      file.replace(section->child("textDirection").range, "");
    }
    return file.result();
  }

  /// Each translated run names its language. This is for what an editor types beside them.
  static std::string declared(const std::string& part, const Edition& edition) {
    const std::string& tag = edition.languages.target.tag;
    const XmlNode root = parse_xml(part, "");
    Splicer file(part);
    if (const XmlNode& language = root.find("rPrDefault").find("lang"); language.has_attribute("w:val")) {
      set_attribute(file, language, "w:val", tag);
    }
    if (const XmlNode& language = root.child("language"); language.exists()) {
      set_text(file, language, tag);
    }
    if (const XmlNode& id = root.child("identifier"); id.exists()) {
      set_text(file, id, "urn:uuid:" + uuid_for(fmt::format("{} {} {}", id.inner_text(), tag, edition.bilingual)));
    }
    return file.result();
  }

  std::optional<std::string> read_picture(const std::string& path, const Edition& /*edition*/) const override {
    return m_archive.read(path);
  }

  ZipArchive m_archive;
  std::string m_styles;
  std::string m_properties;
};

}  // namespace

std::unique_ptr<Document> read_docx(std::string_view bytes, const std::string& name) {
  return std::make_unique<Docx>(bytes, name);
}

}  // namespace tomeglot
