#include "formats/epub/package.hpp"

#include <set>

#include "platform/files.hpp"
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

/// Without parameters such as "; charset=utf-8".
std::string media_type_of(const XmlNode& item) {
  const std::string_view type = item.attribute("media-type");
  return ascii_lower(trim(type.substr(0, type.find(';'))));
}

/// Programs declare pages as all sorts of things, so what may be one is looked into.
bool is_page(const ZipArchive& archive, const std::string& path, const XmlNode& item, bool is_in_spine) {
  constexpr size_t k_reach_of_root = 4096;
  const std::string type = media_type_of(item);
  if (is_one_of(type, "application/xhtml+xml text/html") || (is_in_spine && type == "image/svg+xml")) {
    return true;
  }
  const bool has_name_of_page = is_one_of(extension_of(to_path(path)), ".htm .html .xht .xhtm .xhtml");
  const bool is_media = is_one_of(type.substr(0, type.find('/')), "audio image video");
  if (has_name_of_page || !is_in_spine || is_media) {
    return has_name_of_page;
  }
  std::string start = ascii_lower(archive.read(path).value_or("").substr(0, k_reach_of_root));
  std::erase(start, '\0');  // of UTF-16
  return contains_any(start, {"<html", ":html", "<body", "<dtbook", "<svg", "<p>"});
}

}  // namespace

EpubPackage read_epub_package(const ZipArchive& archive) {
  EpubPackage package{read_xml_entry(archive, find_package_file(archive))};
  std::set<std::string> listed{package.file.path};
  const auto path_of = [&](const XmlNode& item) {
    return find_entry(archive, package.file.path, item.attribute("href"));
  };
  const auto list = [&](const XmlNode& item, std::vector<std::string>& paths, bool required) {
    const std::string path = path_of(item);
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
    } else if (media_type_of(*item) == "application/x-dtbncx+xml" || item->attribute("href").ends_with(".ncx")) {
      list(*item, package.ncx, false);
    } else if (media_type_of(*item) == "text/css" || item->attribute("href").ends_with(".css")) {
      list(*item, package.style_sheets, false);
    }
  }
  std::set<std::string> seen;
  for (const XmlNode* reference : package.file.root.find_all("itemref")) {
    const auto item = items.find(reference->attribute("idref"));
    if (item == items.end()) {
      throw InputError("{}: {}:{}: the spine names '{}', which is not in the manifest", archive.name(),
                       package.file.path, reference->line, reference->attribute("idref"));
    }
    if (const std::string path = path_of(*item->second);
        seen.insert(path).second && is_page(archive, path, *item->second, true)) {
      list(*item->second, package.contents, true);
    }
  }
  for (const XmlNode* item : manifest) {
    if (is_page(archive, path_of(*item), *item, false)) {
      list(*item, package.contents, false);
    }
  }
  read_encryption(archive, listed, package);
  return package;
}

}  // namespace tomeglot
