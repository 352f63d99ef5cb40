#pragma once

#include <string>
#include <vector>

#include "container/xml.hpp"
#include "container/zip.hpp"

namespace tomeglot {

/// An XML entry of the archive, in UTF-8.
struct XmlEntry {
  std::string path;
  std::string bytes;
  XmlNode root;
};

/// Errors call the archive `book`.
XmlEntry read_xml_entry(ZipArchive& archive, const std::string& path, const std::string& book);

/// What an EPUB's package file says about where the text is. Paths are those of zip entries.
struct EpubPackage {
  XmlEntry file;
  std::vector<std::string> contents;    ///< the spine, then any other XHTML
  std::vector<std::string> navigation;  ///< the nav document and the NCX
};

/// Refuses a book with DRM.
EpubPackage read_epub_package(ZipArchive& archive, const std::string& book);

}  // namespace tomeglot
