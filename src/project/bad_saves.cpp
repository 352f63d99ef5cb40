#include "project/bad_saves.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Without what differs between two programs that save the same table.
std::vector<std::string> comparable_lines(std::string_view bytes) {
  std::vector<std::string> lines;
  for (const std::string_view whole : split_lines(without_bom(bytes))) {
    std::string line(trim(whole));
    std::erase(line, '"');
    std::ranges::replace_if(line, [](char c) { return c == ';' || c == '\t' || c == '='; }, ',');
    if (!line.empty()) {
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

std::string_view first_cell_of(std::string_view line) {
  return line.substr(0, line.find(','));
}

/// A person may also leave the last line open, and shorten a name in it. But then its cells and the rows that
/// followed it do not go too.
bool ends_in_a_stump(const std::vector<std::string>& lines, const std::vector<std::string>& before) {
  const std::string& last = lines.back();
  if (std::ranges::count(before, last) > 0) {
    return false;
  }
  const std::unordered_set<std::string_view> kept(lines.begin(), lines.end());
  auto whole =
      std::ranges::find_if(before, [&](const auto& line) { return line.starts_with(last) && !kept.contains(line); });
  const bool is_its_start = whole != before.end();
  whole = is_its_start ? whole : std::ranges::find(before, first_cell_of(last), first_cell_of);
  if (whole == before.end()) {
    return false;
  }
  const bool lacks_cells = std::ranges::count(last, ',') < std::ranges::count(*whole, ',');
  const bool lacks_rows = std::ranges::count(lines, first_cell_of(before.back()), first_cell_of) == 0;
  const bool lacks_text = is_its_start && whole->find_first_not_of(", ", last.size()) != std::string::npos;
  return (lacks_rows && (is_its_start || lacks_cells)) || (lacks_text && lacks_cells);
}

/// As a code page with no letters but those of ASCII would have it.
std::string in_ascii(std::string_view cell) {
  std::string text;
  for (const char32_t character : to_utf32(cell)) {
    text += character < 0x80 ? static_cast<char>(character) : '?';
  }
  return text;
}

ptrdiff_t count_lost_letters(std::string_view cell) {
  return std::ranges::count_if(to_utf32(cell), [](char32_t each) { return is_any_of(each, U"?\uFFFD"); });
}

}  // namespace

void require_whole_save(std::string_view bytes, std::string_view before, std::string_view file) {
  // After a crash, a file may have zeros in place of what was never written.
  const std::string_view written = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
  const std::vector<std::string> old_lines = comparable_lines(before);
  const std::vector<std::string> lines = comparable_lines(written);
  if (lines.empty() && !old_lines.empty()) {
    throw InputError("{}: the file is empty. To delete every row, leave the header", file);
  }
  const bool is_plain_text = written.find('\0') == std::string_view::npos;
  if (!lines.empty() && is_plain_text && !written.ends_with('\n') && !written.ends_with('\r') &&
      ends_in_a_stump(lines, old_lines)) {
    throw InputError(
        "{}:{}: the file is cut off in the middle of this row. If you meant that, end it with a line break", file,
        split_lines(written).size());
  }
}

void require_same_letters(const KeyedRows& rows, const KeyedRows& before, std::string_view file) {
  std::unordered_set<std::string_view> suspects;
  for (const KeyedRow& row : rows) {
    for (const auto& [column, cell] : row.cells) {
      if (contains_any(cell, {"?", "\uFFFD"})) {
        suspects.insert(cell);
      }
    }
  }
  std::unordered_map<std::string, std::string_view> by_ascii;
  for (const KeyedRow& row : suspects.empty() ? std::span<const KeyedRow>() : before) {
    for (const auto& [column, cell] : row.cells) {
      suspects.erase(cell);
      by_ascii.emplace(in_ascii(row.key + " " + cell), cell);
    }
  }
  for (const KeyedRow& row : rows) {
    for (const auto& [column, cell] : row.cells) {
      const auto old = suspects.contains(cell) ? look_up(by_ascii, in_ascii(row.key + " " + cell)) : std::nullopt;
      if (old && count_lost_letters(*old) < count_lost_letters(cell)) {
        throw InputError(
            "{}: '{}' has lost its letters, as the file was saved in an encoding that lacks them. Save it as UTF-8 (in "
            "Excel, as 'CSV UTF-8')",
            file, keep_start(row.key == cell ? cell : row.key + " = " + cell, 120));
      }
    }
  }
}

}  // namespace tomeglot
