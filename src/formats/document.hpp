#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "book/book.hpp"
#include "text/language.hpp"
#include "util/files.hpp"

namespace tomeglot {

constexpr size_t k_largest_book = 1024 * k_mebibyte;

/// A book file. It keeps its own bytes as a skeleton, and writes by splicing translations into them.
class Document {
 public:
  Document() = default;
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  virtual ~Document() = default;

  virtual const Book& book() const = 0;

  /// Of the files that `write` makes, with its dot.
  virtual std::string_view extension() const = 0;

  virtual std::string write(const Translations& translations, const Language& language) const = 0;
};

/// Picks the format by the content. `encoding` is for plain text, and may be empty. A book with no text is an error.
std::unique_ptr<Document> read_document(std::string bytes, const fs::path& name, std::string_view encoding);

}  // namespace tomeglot
