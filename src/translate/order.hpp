#pragma once

#include "project/source.hpp"

namespace tomeglot {

/// What `translate` was told, for all its books.
struct GivenOrder {
  RawSettings flags;
  fs::path config;
  fs::path project;
  fs::path output;
  bool forgets_settings = false;

  Settings load(const RawSettings& remembered = {}) const;
};

/// One book to translate, and where its work goes.
struct Order {
  fs::path book;
  fs::path project;
  fs::path output;  ///< empty for BOOK.LANG.epub, or the like, beside the book
  Settings settings;
  std::string reminder;  ///< tells the user what is taken over from the last run, if anything is
  /// If the user's own file is gone, and `book` is the project's copy: the place beside the project that stands for it.
  fs::path lost_book;

  Source read_book() const;
};

/// `named` is a book, or a project to go on with. What is not given anew stays as in the project's last run.
Order prepare_order(const fs::path& named, const GivenOrder& given);

}  // namespace tomeglot
