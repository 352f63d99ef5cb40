#include "project/keyed_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// For each row, the one in `others` with its key, or null. Rows that share a key pair up in their order.
std::vector<const KeyedRow*> counterparts(const KeyedRows& rows, const KeyedRows& others) {
  std::multimap<std::string_view, const KeyedRow*> unpaired;
  for (const KeyedRow& row : others) {
    unpaired.emplace(row.key, &row);
  }
  return transformed(rows, [&](const KeyedRow& row) -> const KeyedRow* {
    const auto found = unpaired.lower_bound(row.key);
    return found == unpaired.end() || found->first != row.key ? nullptr : unpaired.extract(found).mapped();
  });
}

std::vector<std::string> columns_of(const KeyedRow& first, const KeyedRow& second) {
  std::vector<std::string> columns = transformed(first.cells, [](const auto& cell) { return cell.first; });
  for (const auto& [column, cell] : second.cells) {
    if (std::ranges::count(columns, column) == 0) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::string shown_cell(std::string_view cell) {
  return cell.empty() ? "nothing" : keep_start(cell, 60);
}

std::string shown_row(const KeyedRow& row) {
  const std::string_view value = row.cell("target").empty() ? row.cell("value") : row.cell("target");
  return shown_cell(row.key) + (value.empty() ? "" : " = " + shown_cell(value));
}

std::optional<RowChange> change_of_row(const KeyedRow& before, const KeyedRow& after) {
  if (before.cells == after.cells) {
    return std::nullopt;
  }
  std::vector<std::string> parts;
  bool is_loss = false;
  for (const std::string& column : columns_of(before, after)) {
    const std::string_view old = before.cell(column);
    const std::string_view cell = after.cell(column);
    if (old != cell && !is_one_of(column, "mentions origin volume chapter")) {
      parts.push_back(fmt::format("{} {} → {}", column, shown_cell(old), shown_cell(cell)));
      is_loss = is_loss || (!old.empty() && (cell.empty() || is_one_of(column, "target gender value")));
    }
  }
  if (parts.empty()) {
    return std::nullopt;
  }
  return RowChange{RowChange::Kind::changed, after.key, shown_cell(after.key) + ": " + join(parts, "; "), is_loss};
}

/// A run may have added one while a person changed another.
std::string merge_aliases(std::string_view base, std::string_view saved, std::string_view latest) {
  const auto has = [](std::string_view list, std::string_view item) {
    return std::ranges::count(split(list, '|'), item) > 0;
  };
  std::vector<std::string> items;
  for (const std::string_view item : split(saved, '|')) {
    if (has(latest, item) || !has(base, item)) {
      items.emplace_back(item);
    }
  }
  for (const std::string_view item : split(latest, '|')) {
    if (!has(saved, item) && !has(base, item)) {
      items.emplace_back(item);
    }
  }
  std::erase(items, "");
  return join(items, "|");
}

KeyedRow merge_cells(const KeyedRow& base, const KeyedRow& saved, const KeyedRow& latest) {
  KeyedRow merged{saved.key};
  for (const std::string& column : columns_of(saved, latest)) {
    std::string cell(saved.cell(column));
    if (cell == base.cell(column)) {
      cell = latest.cell(column);
    } else if (column == "aliases") {
      cell = merge_aliases(base.cell(column), cell, latest.cell(column));
    }
    merged.cells.emplace_back(column, std::move(cell));
  }
  return merged;
}

}  // namespace

std::string_view KeyedRow::cell(std::string_view column) const {
  const auto found = std::ranges::find_if(cells, [&](const auto& each) { return each.first == column; });
  return found == cells.end() ? std::string_view() : found->second;
}

std::vector<RowChange> changes_between(const KeyedRows& before, const KeyedRows& after) {
  std::vector<RowChange> changes;
  const std::vector<const KeyedRow*> successors = counterparts(before, after);
  for (size_t index = 0; index < before.size(); ++index) {
    const KeyedRow& row = before[index];
    if (successors[index] == nullptr) {
      changes.push_back({RowChange::Kind::deleted, row.key, "deleted " + shown_row(row), true});
    } else if (auto change = change_of_row(row, *successors[index])) {
      changes.push_back(std::move(*change));
    }
  }
  const std::vector<const KeyedRow*> forerunners = counterparts(after, before);
  for (size_t index = 0; index < after.size(); ++index) {
    if (forerunners[index] == nullptr) {
      changes.push_back({RowChange::Kind::added, after[index].key, "added " + shown_row(after[index])});
    }
  }
  return changes;
}

std::string summary_of_changes(const std::vector<RowChange>& changes) {
  constexpr Names<RowChange::Kind, 3> k_words{{"added", "deleted", "changed"}};
  std::vector<std::string> parts;
  for (const RowChange::Kind kind : k_words.values()) {
    if (const auto count = std::ranges::count(changes, kind, &RowChange::kind); count > 0) {
      parts.push_back(fmt::format("{} {}", count, k_words[kind]));
    }
  }
  return parts.empty() ? "no row changed" : join(parts, ", ");
}

std::vector<std::string> lines_of_changes(const std::vector<RowChange>& changes, size_t most) {
  auto lines = transformed(std::span(changes).first(std::min(most, changes.size())), &RowChange::text);
  if (changes.size() > most) {
    lines.push_back(fmt::format("and {} more", changes.size() - most));
  }
  return lines;
}

KeyedRows merge_saves(const KeyedRows& base, const KeyedRows& saved, const KeyedRows& latest) {
  KeyedRows merged;
  const std::vector<const KeyedRow*> in_base = counterparts(saved, base);
  const std::vector<const KeyedRow*> in_latest = counterparts(saved, latest);
  for (size_t index = 0; index < saved.size(); ++index) {
    const KeyedRow* old = in_base[index];
    if (in_latest[index] != nullptr) {
      merged.push_back(merge_cells(old != nullptr ? *old : KeyedRow{}, saved[index], *in_latest[index]));
    } else if (old == nullptr || change_of_row(*old, saved[index])) {
      merged.push_back(saved[index]);
    }
  }
  const std::vector<const KeyedRow*> known_to_base = counterparts(latest, base);
  const std::vector<const KeyedRow*> known_to_saved = counterparts(latest, saved);
  for (size_t index = 0; index < latest.size(); ++index) {
    if (known_to_base[index] == nullptr && known_to_saved[index] == nullptr) {
      merged.push_back(latest[index]);
    }
  }
  return merged;
}

}  // namespace tomeglot
