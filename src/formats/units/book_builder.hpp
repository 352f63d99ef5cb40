#pragma once

#include <unordered_map>

#include "formats/units/passages.hpp"

namespace tomeglot {

/// Where a passage gets its words: from its own unit, or from those that it repeats.
class TextOrigin {
 public:
  struct Part {
    std::optional<size_t> unit;
    std::string text;  ///< if there is no unit
  };

  explicit TextOrigin(size_t own_unit) : m_parts{{own_unit}}, m_own_unit(own_unit) {}
  explicit TextOrigin(std::vector<Part> parts) : m_parts(std::move(parts)) {}

  std::optional<size_t> own_unit() const { return m_own_unit; }

  /// With the tags of `source`. Nothing if it stays as it is.
  std::optional<std::string> translate(const Unit& source, const Book& book, const Translations& translations) const;

 private:
  std::vector<Part> m_parts;
  std::optional<size_t> m_own_unit;
};

/// Makes one book of the passages of its files.
///
/// A chapter starts with each file, and with each heading of level 1 to 3 that follows prose. A label or a reference
/// that reads like a heading borrows its unit, so a title has one rendering everywhere; "IV: The Storm" borrows its
/// second half. The other labels make up the last chapter.
class BookBuilder {
 public:
  void add_file(std::vector<Passage> passages);

  struct Result {
    Book book;
    std::vector<TextOrigin> origins;  ///< one for each passage
  };
  Result finish();

 private:
  struct Entry {
    Unit unit;
    size_t file;
    int heading_level;
    bool is_reference;
  };

  struct Title {
    size_t unit;
    size_t file;
  };

  size_t add_unit(Entry& entry);
  size_t add_label(Unit unit);
  std::optional<size_t> find_repeated(const Unit& unit, size_t file);
  std::vector<TextOrigin::Part> borrow(Entry& entry);

  std::vector<Entry> m_entries;
  size_t m_files = 0;
  Book m_book;
  bool m_has_labels = false;
  std::unordered_map<std::string, std::vector<Title>> m_titles;  ///< headings, by their words alone
  std::unordered_map<std::string, size_t> m_short_texts;
  std::map<std::pair<size_t, std::string>, size_t> m_mentions;  ///< how often a file has named a title so far
};

}  // namespace tomeglot
