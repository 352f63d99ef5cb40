#include <algorithm>

#include "container/entities.hpp"
#include "formats/epub/identity.hpp"
#include "formats/html/page_language.hpp"
#include "formats/html/restyling.hpp"
#include "formats/html/xml_syntax.hpp"
#include "formats/readers.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string_view cover_url(const XmlNode& package) {
  std::string_view named;
  for (const XmlNode* meta : package.find_all("meta")) {
    named = meta->attribute("name") == "cover" ? meta->attribute("content") : named;
  }
  for (const XmlNode* item : package.find_all("item")) {
    if (is_one_of("cover-image", item->attribute("properties")) || item->attribute("id") == named) {
      return item->attribute("href");
    }
  }
  return {};
}

std::vector<XmlNode> head_of_package(const XmlNode& package) {
  std::vector<XmlNode> head;
  for (const XmlNode* title : package.find_all("title")) {
    head.push_back(*title);
  }
  for (const XmlNode* description : package.find_all("description")) {
    head.push_back(renamed(*description, "desc"));
  }
  for (const XmlNode* creator : package.find_all("creator")) {
    head.push_back(author_node(creator->inner_text()));
  }
  for (const XmlNode* reference : package.find_all("reference")) {
    head.push_back(*reference);
  }
  if (const std::string_view url = cover_url(package); !url.empty()) {
    head.push_back(cover_node(url));
  }
  return head;
}

std::vector<XmlNode> head_of_ncx(const XmlNode& ncx) {
  std::vector<XmlNode> head;
  for (const std::string_view holder : {"docTitle", "navLabel"}) {
    for (const XmlNode* label : ncx.find_all(holder)) {
      head.push_back(renamed(label->child("text"), "title"));
    }
  }
  return head;
}

class Epub : public Document {
 public:
  Epub(std::string_view bytes, const std::string& name)
      : Document(Format::epub, name), m_archive(bytes, name), m_package(read_epub_package(m_archive)) {
    m_archive.require_room_for(m_package.style_sheets);
    const auto sheets = std::make_shared<StyleSheets>();
    for (const std::string& path : m_package.style_sheets) {
      sheets->emplace(path, read_entry(m_archive, path));
    }
    const bool is_epub3 = m_package.file.root.attribute("version").starts_with('3');
    std::vector<Page> found;
    found.reserve(m_package.contents.size());
    for (const std::string& path : m_package.contents) {
      found.push_back({path, "", std::make_shared<XhtmlSyntax>(sheets, path, is_epub3)});
    }
    for (const std::string& path : m_package.navigation) {
      found.push_back({path, "", std::make_shared<XhtmlSyntax>(sheets, path, is_epub3), PageRole::navigation});
    }
    for (const std::string& path : m_package.ncx) {
      found.push_back({path, "", std::make_shared<HeadSyntax>(head_of_ncx), PageRole::navigation});
    }

    add_page({m_package.file.path, m_package.file.bytes, std::make_shared<HeadSyntax>(head_of_package)});
    add_entries(m_archive, std::move(found));
    assemble(m_package.file.root.find("language").inner_text());
  }

  std::string write(const Edition& edition) const override {
    const EpubIdentity identity(m_package, edition);
    std::map<std::string, std::string> changed;
    for (const Page& page : pages()) {
      const auto translated = translate(page, edition);
      if (!translated && page.ill_formed) {
        continue;
      }
      const std::string& bytes = translated ? *translated : page.bytes;
      const XmlNode root = parse_xml(bytes, page.path);
      Splicer file(bytes);
      if (root.name == "package") {
        identity.declare_in_package(file, root);
      } else if (root.name == "ncx") {
        identity.declare_in_ncx(file, root);
      } else {
        declare_page(file, root, edition, "xml:lang");
      }
      changed.emplace(page.path, translated ? with_known_entities(file.result()) : file.result());
    }
    for (const std::string& path : m_package.style_sheets) {
      if (const std::string css = read_entry(m_archive, path); restyle(css, edition) != css) {
        changed.emplace(path, restyle(css, edition));
      }
    }
    for (const auto& [path, algorithm] : m_package.scrambled) {
      const auto font = m_archive.read(path);
      if (auto rescrambled = font ? identity.rescramble(*font, algorithm) : std::nullopt) {
        changed.emplace(path, std::move(*rescrambled));
      }
    }
    return m_archive.rewritten(changed);
  }

 private:
  std::optional<std::string> read_picture(const std::string& path, const Edition& /*edition*/) const override {
    return m_archive.read(m_archive.find_like(path).value_or(path));
  }

  ZipArchive m_archive;
  EpubPackage m_package;
};

}  // namespace

std::unique_ptr<Document> read_epub(std::string_view bytes, const std::string& name) {
  return std::make_unique<Epub>(bytes, name);
}

}  // namespace tomeglot
