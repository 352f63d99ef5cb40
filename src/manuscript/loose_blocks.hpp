#pragma once

#include "container/xml.hpp"
#include "manuscript/manuscript.hpp"

namespace tomeglot {

/// A block as a page gives it. A `link` is still a place, `file` or `file#id`, or the file of a picture.
struct LooseBlock : Block {
  std::vector<std::string> places;  ///< all that it lies in, its file first
  bool starts_file = false;
  size_t offset = 0;         ///< about where it starts in the bytes of its file
  bool is_excluded = false;  ///< its chapter is not to be written
};

std::vector<LooseBlock> blocks_of_page(const XmlNode& root, const std::string& path);

/// Puts each source block before its translation. Both lists come from one page.
std::vector<LooseBlock> interleave(std::vector<LooseBlock> source, std::vector<LooseBlock> translation);

}  // namespace tomeglot
