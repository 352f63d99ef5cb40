#pragma once

#include <map>

#include "container/xml_entry.hpp"

namespace tomeglot {

/// The parts of a Word file that are to be replaced or added, by their paths.
using ChangedParts = std::map<std::string, std::string>;

/// Greater than the id of any such element.
int next_id_of(const XmlNode& root, std::string_view element);

/// The namespace of the main part, in which Strict and Transitional files differ.
std::string word_namespace_of(const XmlEntry& main);

/// Appends to the "comments" or the "footnotes", and makes that part if there is none. A new one has the prefix `w`.
void append_to_part(const ZipArchive& archive, const XmlEntry& main, std::string_view type, std::string_view markup,
                    ChangedParts& changed);

/// Puts the changed footnotes and their ids in the order of their marks in the changed main part. LibreOffice 7.4
/// gives the marks the wrong notes otherwise.
void renumber_footnotes(const ZipArchive& archive, const std::string& main, ChangedParts& changed);

}  // namespace tomeglot
