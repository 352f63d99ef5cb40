#pragma once

#include <map>
#include <string>
#include <vector>

#include "container/xml_entry.hpp"

namespace tomeglot {

/// What an EPUB's package file says about where things are. Paths are those of zip entries.
struct EpubPackage {
  XmlEntry file;
  std::vector<std::string> contents;    ///< the spine, then any other XHTML
  std::vector<std::string> navigation;  ///< the nav document
  std::vector<std::string> ncx;
  std::vector<std::string> style_sheets;
  std::map<std::string, std::string> scrambled;  ///< fonts, each with the URL of its algorithm
};

/// Refuses a book with DRM.
EpubPackage read_epub_package(const ZipArchive& archive);

}  // namespace tomeglot
