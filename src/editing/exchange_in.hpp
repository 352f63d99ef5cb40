#pragma once

#include "exchange/returned_file.hpp"
#include "project/project.hpp"
#include "util/json.hpp"

namespace tomeglot {

struct ImportOrder {
  fs::path file;
  bool is_same_book = false;  ///< on the user's word
  bool dry_run = false;
};

struct Imported {
  struct Remark : ImportRemark {
    int chapter = 0;  ///< 0 if it comes before the first paragraph
    std::string place;
  };

  size_t changed = 0;  ///< paragraphs
  size_t unchanged = 0;
  size_t approved = 0;  ///< of those, the ones whose findings are now closed
  size_t comments = 0;  ///< new ones
  std::vector<Remark> left_out;
  std::vector<Remark> remarks;  ///< on what was taken
};

/// Stores what an editor has changed in an XLIFF or DOCX file, as a person's edits and all at once.
/// Throws, with nothing stored, if the file is not from this book.
Imported import_file(Project& project, const ImportOrder& order);

Json imported_json(const Imported& imported);

}  // namespace tomeglot
