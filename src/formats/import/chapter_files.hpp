#pragma once

#include "manuscript/manuscript_builder.hpp"
#include "platform/files.hpp"

namespace tomeglot {

/// Files by their paths from the top of a folder or an archive.
struct FileTree {
  fs::path name;
  std::vector<std::string> paths;
  ManuscriptBuilder::FileReader read;
};

/// Every file of a tree is in here, but for the system's and other programs' hidden ones.
struct ChapterFiles {
  struct File {
    std::string path;
    std::string bytes;
  };

  std::vector<File> chapters;  ///< in reading order
  std::vector<std::string> others;
  bool has_unzipped_epub = false;  ///< a folder that holds one, as Apple Books keeps them, is packed into one chapter
};

ChapterFiles find_chapter_files(const FileTree& files);

/// Formats that we cannot read count too, so that they are refused and not passed over.
bool is_named_as_chapter(const std::string& path);

/// Without its extension. "1. The Storm" has none.
std::string stem_of_entry(const std::string& path);

}  // namespace tomeglot
