#pragma once

#include "book/own_marks.hpp"
#include "formats/document.hpp"
#include "store/records.hpp"

namespace tomeglot {

/// What the project knows of a unit, apart from its translation.
struct UnitInfo {
  UnitId id = 0;
  RevisionId revision = 0;
  bool is_edited = false;
  std::vector<Finding> findings;
  std::vector<Comment> comments;  ///< of any standing
};

/// How a Word file is set.
enum class WordLayout { book, table, bilingual };
constexpr Names<WordLayout, 3> k_word_layouts{{"book", "table", "bilingual"}};

/// A translation at one moment, as it goes out to another tool.
struct Handout {
  const Document& document;
  Edition edition;             ///< with the punctuation that the book has
  std::vector<UnitInfo> info;  ///< one for each unit
  std::string book_name;
  std::string stamp;  ///< letters and digits by which the project knows the file again

  const std::vector<Unit>& units() const { return document.book().units; }

  bool includes(const Unit& unit) const { return !edition.chapters || edition.chapters->contains(unit.chapter); }

  /// For a file that cannot show them.
  void drop_own_marks() {
    for (std::optional<std::string>& text : edition.translations) {
      text = text ? std::optional(without_own_marks(*text)) : std::nullopt;
    }
  }

  /// The source stands in for a missing translation.
  const std::string& text_of(size_t unit) const {
    return edition.translations[unit] ? *edition.translations[unit] : units()[unit].text;
  }
};

std::string handout_as_xliff(const Handout& handout);
std::string handout_as_tmx(const Handout& handout);
std::string handout_as_jsonl(const Handout& handout, std::span<const StoredRevision> history);

/// With the findings and the open comments as Word's comments.
std::string handout_as_docx(const Handout& handout, WordLayout layout);

}  // namespace tomeglot
