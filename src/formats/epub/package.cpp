#include "formats/epub/package.hpp"

#include <set>

#include "util/strings.hpp"

namespace tomeglot {
namespace {

[[noreturn]] void refuse_drm(const ZipArchive& archive, const std::string& entry) {
  throw InputError("{}: {} is encrypted. A book with DRM cannot be translated", archive.name(), entry);
}

/// Fonts are listed there too, but they are only scrambled.
void read_encryption(const ZipArchive& archive, const std::set<std::string>& text_entries, EpubPackage& package) {
  if (archive.contains("META-INF/encryption.xml")) {
    const XmlEntry list = read_xml_entry(archive, "META-INF/encryption.xml");
    const auto note = [&](const XmlNode& within, std::string_view algorithm) {
      for (const XmlNode* reference : within.find_all("CipherReference")) {
        package.scrambled.try_emplace(find_entry(archive, "", reference->attribute("URI")), algorithm);
      }
    };
    for (const XmlNode* data : list.root.find_all("EncryptedData")) {
      note(*data, data->find("EncryptionMethod").attribute("Algorithm"));
    }
    note(list.root, "");
  }
  for (const auto& [entry, algorithm] : package.scrambled) {
    if (text_entries.contains(entry)) {
      refuse_drm(archive, entry);
    }
  }
  // Kobo encrypts without listing what.
  const bool has_licence = archive.contains("rights.xml") || archive.contains("META-INF/rights.xml");
  if (has_licence && !package.contents.empty() &&
      !contains(ascii_lower(read_entry(archive, package.contents.back())), "<body")) {
    refuse_drm(archive, package.contents.back());
  }
}

std::string find_package_file(const ZipArchive& archive) {
  if (!archive.contains("META-INF/container.xml")) {
    throw InputError("{}: this zip archive is not an EPUB, as it has no META-INF/container.xml", archive.name());
  }
  const XmlEntry container = read_xml_entry(archive, "META-INF/container.xml");
  const XmlNode& root_file = container.root.find("rootfile");
  if (!root_file.exists()) {
    throw InputError("{}: META-INF/container.xml names no package file", archive.name());
  }
  return find_entry(archive, "", root_file.attribute("full-path"));
}

bool is_xhtml(const XmlNode& item) {
  return is_one_of(item.attribute("media-type"), "application/xhtml+xml text/html");
}

}  // namespace

EpubPackage read_epub_package(const ZipArchive& archive) {
  EpubPackage package{read_xml_entry(archive, find_package_file(archive))};
  std::set<std::string> listed{package.file.path};
  const auto list = [&](const XmlNode& item, std::vector<std::string>& paths, bool required) {
    const std::string path = find_entry(archive, package.file.path, item.attribute("href"));
    if ((required || archive.contains(path)) && listed.insert(path).second) {
      paths.push_back(path);
    }
  };

  const std::vector<const XmlNode*> manifest = package.file.root.find_all("item");
  std::map<std::string_view, const XmlNode*> items;
  for (const XmlNode* item : manifest) {
    items.emplace(item->attribute("id"), item);
    if (is_one_of("nav", item->attribute("properties"))) {
      list(*item, package.navigation, false);
    } else if (item->attribute("media-type") == "application/x-dtbncx+xml") {
      list(*item, package.ncx, false);
    } else if (item->attribute("media-type") == "text/css") {
      list(*item, package.style_sheets, false);
    }
  }
  for (const XmlNode* reference : package.file.root.find_all("itemref")) {
    const auto item = items.find(reference->attribute("idref"));
    if (item == items.end()) {
      throw InputError("{}: {}:{}: the spine names '{}', which is not in the manifest", archive.name(),
                       package.file.path, reference->line, reference->attribute("idref"));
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
  read_encryption(archive, listed, package);
  return package;
}

}  // namespace tomeglot
