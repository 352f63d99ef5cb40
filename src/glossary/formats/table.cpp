#include "glossary/formats/table.hpp"

#include <algorithm>
#include <cmath>

#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

enum class Column {
  source,
  target,
  category,
  gender,
  aliases,
  forms,
  reading,
  note,
  info,
  mentions,
  origin,
  same_as,
  regex
};
constexpr Names<Column, 13> k_column_names{{
    "source source_term src srt original_name original term оригинал термин 原文",
    "target target_term translated_term translation dst translated_name перевод 译文 譯文 訳文",
    "category type категория тип 类型",
    "gender sex пол род 性别 性別",
    "aliases alias",
    "forms",
    "reading",
    "notes note comment comments personality speech_style additional_info примечание комментарий",
    "info 备注 描述",
    "mentions count",
    "origin",
    "same_as",
    "regex",
}};

constexpr std::string_view k_list_separators = "|;,";

std::optional<Column> column_named(std::string_view header) {
  const std::string name = column_name_in(header);
  for (const Column column : k_column_names.values()) {
    if (is_one_of(name, k_column_names[column])) {
      return column;
    }
  }
  return std::nullopt;
}

/// A backslash before one of these makes it an ordinary character.
constexpr std::string_view k_escapable = "|;,=\\";

std::string escaped(std::string_view text, std::string_view separators) {
  std::string result;
  for (const char c : text) {
    result += c == '\\' || separators.find(c) != std::string_view::npos ? "\\" : "";
    result += c;
  }
  return result;
}

/// Items such as `Lizzy`, or with `pairs` also `Lizzy=Лиззи`.
std::vector<Alias> parse_items(std::string_view cell, std::string_view separators, bool pairs) {
  std::vector<Alias> items(1);
  bool in_target = false;
  for (size_t at = 0; at < cell.size(); ++at) {
    if (separators.find(cell[at]) != std::string_view::npos) {
      items.emplace_back();
      in_target = false;
    } else if (pairs && cell[at] == '=' && !in_target && !items.back().source.empty()) {
      in_target = true;
    } else {
      at +=
          cell[at] == '\\' && at + 1 < cell.size() && k_escapable.find(cell[at + 1]) != std::string_view::npos ? 1 : 0;
      (in_target ? items.back().target : items.back().source) += cell[at];
    }
  }
  for (Alias& item : items) {
    item = {tidy_line(item.source), tidy_line(item.target)};
  }
  std::erase_if(items, [](const Alias& item) { return item.source.empty(); });
  return items;
}

/// A row that a spreadsheet has put under the others, with nothing but the sum of their counts.
bool is_a_total(const GlossaryEntry& row) {
  return row.mentions > 0 && row == GlossaryEntry{.source = row.source, .mentions = row.mentions} &&
         is_label_of_total(row.source);
}

void add_note(GlossaryEntry& entry, std::string_view note) {
  entry.note.append(entry.note.empty() ? "" : "; ").append(note);
}

/// Returns false if the cell means nothing to us.
bool take_cell_of(GlossaryEntry& entry, Column column, const std::string& cell) {
  switch (column) {
    case Column::source:
    case Column::target: {
      std::string& field = column == Column::source ? entry.source : entry.target;
      field = field.empty() ? cell : field;
      return field == cell;
    }
    case Column::category:
      entry.category = parse_category(cell).value_or(cell);
      return true;
    case Column::gender:
      entry.gender = parse_gender(cell);
      if (entry.gender == Gender::unknown && has_letters(cell) &&
          !is_one_of(fold_case(cell), "unknown none n/a 未知")) {
        add_note(entry, "gender: " + cell);
      }
      return true;
    case Column::aliases:
      entry.aliases = parse_items(cell, k_list_separators, true);
      return true;
    case Column::forms:
      for (const Alias& item : parse_items(cell, k_list_separators, false)) {
        entry.forms.push_back(item.source);
      }
      return true;
    case Column::reading:
      entry.reading = cell;
      return true;
    case Column::same_as:
      entry.same_as = cell;
      return true;
    case Column::note:
    case Column::info:
      add_note(entry, cell);
      return true;
    case Column::mentions:
      entry.mentions = parse_whole_number(cell).value_or(0);
      return true;
    case Column::origin:
      entry.origin = k_origins.parse(ascii_lower(cell)).value_or(Origin::person);
      if (!k_origins.parse(ascii_lower(cell))) {
        add_note(entry, "origin: " + cell);
      }
      return true;
    case Column::regex:
      return true;
  }
  return false;
}

/// The plain names that a regular expression stands for, if it is no more than `Mara` or `\b(Mara|Voss)\b`.
std::optional<std::string> names_in_pattern(std::string_view pattern) {
  std::string names = replace_all(replace_all(pattern, "\\b", ""), "(?:", "(");
  if (names.starts_with('(') && names.ends_with(')')) {
    names = names.substr(1, names.size() - 2);
  }
  const bool plain = replace_all(names, "\\.", "").find_first_of("\\^$*+?()[]{}") == std::string::npos;
  return plain ? std::optional(replace_all(names, "\\.", ".")) : std::nullopt;
}

}  // namespace

std::string column_name_in(std::string_view header) {
  return replace_all(replace_all(fold_case(trim(tidy_term(header), "\" *:")), " ", "_"), "-", "_");
}

std::optional<int> parse_whole_number(std::string_view cell) {
  std::string digits = fold_case(cell);
  std::erase_if(digits, [](char c) { return c == ' ' || c == '\''; });
  const size_t mark = digits.find_last_of(",.");
  if (mark != std::string::npos && digits.size() - mark == 4 && !contains(digits, "e")) {
    std::erase_if(digits, [](char c) { return c == ',' || c == '.'; });
  }
  const double number = parse_number<double>(replace_all(digits, ",", ".")).value_or(-1);
  const bool is_whole_number = number >= 0 && number < 1e9 && number == std::floor(number);
  return is_whole_number ? std::optional(static_cast<int>(number)) : std::nullopt;
}

bool is_label_of_total(std::string_view cell) {
  return is_one_of(fold_case(trim(cell, ":")), "total sum итого всего 合计 总计 合計 gesamt summe");
}

bool is_header(std::span<const std::string> cells) {
  return std::ranges::count(cells, Column::source, column_named) > 0 &&
         std::ranges::count(cells, Column::target, column_named) > 0;
}

void add_record(GlossaryFile& file, const Record& record, std::string_view place) {
  GlossaryEntry entry;
  bool is_pattern = false;
  bool has_info = false;
  for (const auto& [header, cell] : record) {
    if (cell.empty()) {
      continue;
    }
    const std::optional<Column> column = column_named(header);
    is_pattern = is_pattern || (column == Column::regex && is_one_of(fold_case(cell), "true 1 yes истина wahr"));
    has_info = has_info || column == Column::info;
    if ((!column || !take_cell_of(entry, *column, cell)) &&
        !is_one_of(header, "case_sensitive dst_choices info_choices")) {
      entry.other_cells.emplace_back(header, cell);
    }
  }
  if (is_a_total(entry)) {
    return;
  }
  const std::optional<std::string> names = is_pattern ? names_in_pattern(entry.source) : entry.source;
  if (!names) {
    file.left_out.push_back(
        fmt::format("{}: '{}' is a regular expression. List its spellings as aliases", place, entry.source));
    return;
  }
  const std::vector<Alias> spellings = parse_items(*names, "|", false);
  if (spellings.empty()) {
    if (entry.target.empty()) {
      return;
    }
    throw InputError("{}: this row has a target but no source", place);
  }
  entry.source = spellings[0].source;
  entry.aliases.insert(entry.aliases.begin(), spellings.begin() + 1, spellings.end());
  if (has_info) {
    interpret_note(entry);
  }
  file.entries.push_back(std::move(entry));
}

Record record_of(std::span<const std::string> header, std::span<const std::string> cells) {
  Record record;
  for (size_t index = 0; index < cells.size(); ++index) {
    const bool named = index < header.size() && !header[index].empty();
    record.emplace_back(named ? header[index] : fmt::format("column {}", index + 1), cells[index]);
  }
  return record;
}

std::vector<std::string> cells_of(const GlossaryEntry& entry) {
  const auto spell_alias = [](const Alias& alias) {
    return escaped(alias.source, k_escapable) + (alias.target.empty() ? "" : "=") + escaped(alias.target, k_escapable);
  };
  return {escaped(entry.source, "|"),
          entry.target,
          entry.category,
          std::string(entry.gender == Gender::unknown ? "" : k_genders[entry.gender]),
          join(entry.aliases, "|", spell_alias),
          join(entry.forms, "|", [](const std::string& form) { return escaped(form, k_list_separators); }),
          entry.reading,
          entry.note,
          entry.mentions == 0 ? "" : std::to_string(entry.mentions),
          std::string(entry.origin == Origin::person ? "" : k_origins[entry.origin])};
}

Record further_cells_of(const GlossaryEntry& entry) {
  Record cells = entry.other_cells;
  if (!entry.same_as.empty()) {
    cells.emplace(cells.begin(), k_column_names[Column::same_as], entry.same_as);
  }
  return cells;
}

void interpret_note(GlossaryEntry& entry) {
  const std::string note = fold_case(entry.note);
  bool male = contains(note, "男");
  bool female = contains(note, "女");
  std::optional<std::string> category = contains(note, "人名") ? parse_category("人名") : std::nullopt;
  for (const std::string_view word : split_words(note)) {
    male = male || is_one_of(word, "male masculine муж мужской");
    female = female || is_one_of(word, "female feminine жен женский");
    category = category ? category : parse_category(word);
  }
  if (entry.gender == Gender::unknown && male != female && category.value_or("") != k_location) {
    entry.gender = male ? Gender::male : Gender::female;
  }
  if (entry.category.empty()) {
    entry.category = category.value_or(entry.gender == Gender::unknown ? "" : std::string(k_character));
  }
}

}  // namespace tomeglot
