#pragma once

#include "container/zip.hpp"

// How the parts of a Word file lead to each other. `part` is empty for the file as a whole.
namespace tomeglot {

struct Relationship {
  std::string id;
  std::string type;  ///< the last word of its URL, which Strict and Transitional files share
  std::string target;
};

/// The path of the list of a part's relationships.
std::string relationships_part_of(const std::string& part);

std::vector<Relationship> relationships_of(const ZipArchive& archive, const std::string& part);
std::vector<std::string> related_parts(const ZipArchive& archive, const std::string& part, std::string_view types);

/// Empty if there is none.
std::string related_part(const ZipArchive& archive, const std::string& part, std::string_view type);

std::string main_part_of(const ZipArchive& archive);

}  // namespace tomeglot
