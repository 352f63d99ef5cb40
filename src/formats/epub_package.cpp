#include "formats/epub_package.hpp"

#include <map>
#include <set>

#include "util/error.hpp"
#include "util/files.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string decode_percents(std::string_view url) {
  std::string decoded;
  for (size_t at = 0; at < url.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = url.data() + at + 1;
    const bool escaped =
        url[at] == '%' && at + 2 < url.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : url[at];
    at += escaped ? 2 : 0;
  }
  return decoded;
}

/// The entry that a URL in the file `from` leads to. It can never lead out of the archive.
std::string resolve(const std::string& from, std::string_view url) {
  const fs::path folder = (fs::path("/") / from).parent_path();
  return (folder / decode_percents(url.substr(0, url.find('#')))).lexically_normal().relative_path();
}

/// Fonts are often listed here too, but they are only scrambled, and we leave them alone.
void refuse_encrypted_text(ZipArchive& archive, const std::set<std::string>& text_entries, const std::string& book) {
  if (!archive.contains("META-INF/encryption.xml")) {
    return;
  }
  const XmlEntry list = read_xml_entry(archive, "META-INF/encryption.xml", book);
  for (const XmlNode* reference : list.root.find_all("CipherReference")) {
    if (const std::string entry = resolve("", reference->attribute("URI")); text_entries.contains(entry)) {
      throw InputError("{}: {} is encrypted. A book with DRM cannot be translated", book, entry);
    }
  }
}

std::string find_package_file(ZipArchive& archive, const std::string& book) {
  if (!archive.contains("META-INF/container.xml")) {
    throw InputError("{}: this zip archive is not an EPUB, as it has no META-INF/container.xml", book);
  }
  const XmlEntry container = read_xml_entry(archive, "META-INF/container.xml", book);
  const auto root_files = container.root.find_all("rootfile");
  if (root_files.empty()) {
    throw InputError("{}: META-INF/container.xml names no package file", book);
  }
  return resolve("", root_files.front()->attribute("full-path"));
}

bool is_xhtml(const XmlNode& item) {
  return is_one_of(item.attribute("media-type"), "application/xhtml+xml text/html");
}

}  // namespace

XmlEntry read_xml_entry(ZipArchive& archive, const std::string& path, const std::string& book) {
  auto bytes = archive.read(path);
  if (!bytes) {
    throw InputError("{}: the book lists {}, which is missing from it", book, path);
  }
  const std::string name = fmt::format("{}: {}", book, path);
  XmlEntry entry{path, xml_to_utf8(std::move(*bytes), name)};
  entry.root = parse_xml(entry.bytes, name);
  return entry;
}

EpubPackage read_epub_package(ZipArchive& archive, const std::string& book) {
  EpubPackage package{read_xml_entry(archive, find_package_file(archive, book), book)};
  std::set<std::string> listed;
  const auto list = [&](const XmlNode& item, std::vector<std::string>& paths, bool required) {
    const std::string path = resolve(package.file.path, item.attribute("href"));
    if ((required || archive.contains(path)) && listed.insert(path).second) {
      paths.push_back(path);
    }
  };

  const std::vector<const XmlNode*> manifest = package.file.root.find_all("item");
  std::map<std::string_view, const XmlNode*> items;
  for (const XmlNode* item : manifest) {
    items.emplace(item->attribute("id"), item);
    if (is_one_of("nav", item->attribute("properties")) ||
        item->attribute("media-type") == "application/x-dtbncx+xml") {
      list(*item, package.navigation, false);
    }
  }
  for (const XmlNode* reference : package.file.root.find_all("itemref")) {
    const auto item = items.find(reference->attribute("idref"));
    if (item == items.end()) {
      throw InputError("{}: {}:{}: the spine names '{}', which is not in the manifest", book, package.file.path,
                       reference->line, reference->attribute("idref"));
    }
    if (is_xhtml(*item->second) || item->second->attribute("media-type") == "image/svg+xml") {
      list(*item->second, package.contents, true);
    }
  }
  for (const XmlNode* item : manifest) {
    if (is_xhtml(*item)) {
      list(*item, package.contents, false);
    }
  }
  refuse_encrypted_text(archive, listed, book);
  return package;
}

}  // namespace tomeglot
