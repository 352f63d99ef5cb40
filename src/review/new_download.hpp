#pragma once

#include "project/source.hpp"

// A new version of a book that is on the shelf, such as a serial with this week's chapters.
namespace tomeglot {

struct BookUpdate {
  size_t added = 0;  ///< paragraphs
  size_t gone = 0;
  size_t chapters = 0;  ///< new ones
};

/// The share of the project's paragraphs that a book has too. It is 0 for a project that cannot be opened, or that
/// translates into another language.
double share_of_project_in(const Book& book, const fs::path& project, const Language& target);

/// Makes the file the project's book, under the name of the one before. Throws if the project is running, or, unless
/// `is_forced`, if much of its work would leave the book.
BookUpdate update_project(const fs::path& project, const Source& download, bool is_forced);

}  // namespace tomeglot
