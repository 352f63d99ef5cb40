#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "glossary/formats/table.hpp"

// Comparing and merging versions of a table, be it a glossary or the cards.
namespace tomeglot {

struct KeyedRow {
  std::string key;  ///< what the row is about, as a person would say it: "Morrin", "Morrin, address, Velda"
  Record cells;

  /// Empty if it has no such column.
  std::string_view cell(std::string_view column) const;
};

using KeyedRows = std::vector<KeyedRow>;

struct RowChange {
  enum class Kind { added, deleted, changed };

  Kind kind;
  std::string key;
  std::string text;      ///< "Morrin: target Моррин → Морган"
  bool is_loss = false;  ///< a row or a cell is gone, or a translation, a gender or a card's value is replaced
};

/// The order of the rows does not count, nor the columns that say nothing about the translation.
std::vector<RowChange> changes_between(const KeyedRows& before, const KeyedRows& after);

/// "2 added, 30 deleted"
std::string summary_of_changes(const std::vector<RowChange>& changes);

/// One for each, or for the first so many and the rest.
std::vector<std::string> lines_of_changes(const std::vector<RowChange>& changes, size_t most);

/// `saved` and `latest` were both made from `base`. Returns the changes of both, cell by cell, in the order of `saved`.
/// Where they disagree it wins, as the later word.
KeyedRows merge_saves(const KeyedRows& base, const KeyedRows& saved, const KeyedRows& latest);

}  // namespace tomeglot
