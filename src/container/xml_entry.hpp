#pragma once

#include "container/xml.hpp"
#include "container/zip.hpp"

namespace tomeglot {

/// An XML entry of an archive, in UTF-8 and well-formed.
struct XmlEntry {
  std::string path;
  std::string bytes;
  XmlNode root;
};

/// Throws if it is missing.
std::string read_entry(const ZipArchive& archive, const std::string& path);
XmlEntry read_xml_entry(const ZipArchive& archive, const std::string& path);

/// The entry that a URL leads to, also where the book spells it in another case, or does not escape it.
std::string find_entry(const ZipArchive& archive, const std::string& from, std::string_view url);

}  // namespace tomeglot
