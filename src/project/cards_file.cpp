#include "project/cards_file.hpp"

#include <algorithm>

#include "glossary/entry.hpp"
#include "glossary/formats/csv.hpp"
#include "project/home_store.hpp"
#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_card_header = "character,trait,value,whom,volume,chapter";

void require_of_card(bool condition, std::string_view rule) {
  if (!condition) {
    throw InputError("{}", rule);
  }
}

std::string keyword_in(std::string_view cell) {
  return fold_case(trim(cell, " ."));
}

std::string card_value(const KeyedRow& row, Trait trait) {
  constexpr size_t k_longest_speech = 200;
  const std::string_view text = row.cell("value");
  if (trait == Trait::speech) {
    require_of_card(!text.empty(), "the value is missing");
    return keep_start(text, k_longest_speech);
  }
  if (trait == Trait::address) {
    require_of_card(keyword_in(text) == k_formal || keyword_in(text) == k_informal,
                    "the value must be formal or informal");
    return keyword_in(text);
  }
  const Gender gender = parse_gender(text);
  const bool is_named_narrator = trait == Trait::narrator && text.empty() && !row.cell("character").empty();
  require_of_card(gender != Gender::unknown || is_named_narrator, "the value must be a gender, such as male or female");
  return std::string(is_named_narrator ? "" : k_genders[gender]);
}

int card_number(const KeyedRow& row, std::string_view column, int if_blank) {
  const std::optional<int> number = row.cell(column).empty() ? if_blank : parse_whole_number(row.cell(column));
  require_of_card(number >= if_blank, fmt::format("the {} must be a whole number", column));
  return *number;
}

/// Ours are known however they are typed. A person's own stay as they are.
std::string card_column(const std::string& header) {
  const std::string name = column_name_in(header);
  return std::ranges::count(split(k_card_header, ','), name) > 0 ? name : header;
}

bool is_card_header(std::span<const std::string> cells) {
  return std::ranges::count(cells, "trait", card_column) > 0;
}

std::string key_of_card(const StoryFact& fact) {
  return fmt::format("{}, {}{}{}{}", fact.who.empty() ? "somebody" : fact.who, k_traits[fact.trait],
                     fact.whom.empty() ? "" : " to " + fact.whom,
                     fact.since.volume > 1 ? fmt::format(", volume {}", fact.since.volume) : "",
                     fact.since.chapter > 0 ? fmt::format(", chapter {}", fact.since.chapter) : "");
}

KeyedRows parse_cards(const std::string& bytes, const std::string& file, bool in_series) {
  const std::string text(without_bom(decode_text(bytes, file)));
  const std::optional<CsvTable> table = parse_table(text, is_card_header, file);
  if (!table) {
    require_of_card(is_blank(text), fmt::format("{}:1: start the file with: {}", file, k_card_header));
    return {};
  }
  const std::vector<std::string> header = transformed(table->header, card_column);
  KeyedRows rows;
  for (const CsvRow& line : table->rows) {
    KeyedRow row{.cells = record_of(header, line.cells)};
    if (row.cell("value").empty() && row.cell("trait").empty() && is_label_of_total(line.cell(0))) {
      continue;
    }
    std::erase_if(row.cells,
                  [&](const auto& cell) { return cell.second.empty() && std::ranges::count(header, cell.first) == 0; });
    try {
      row.key = key_of_card(fact_in_card(row, in_series));
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", file, line.line, error.what());
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string cards_csv(const KeyedRows& rows) {
  std::vector<std::string> header;
  const auto add_column = [&](std::string_view column) {
    if (std::ranges::count(header, column) == 0) {
      header.emplace_back(column);
    }
  };
  for (const KeyedRow& row : rows) {
    for (const auto& [column, cell] : row.cells) {
      add_column(column);
    }
  }
  std::ranges::for_each(split(k_card_header, ','), add_column);
  // After a space, a spreadsheet sees no formula. We read past it.
  const auto quote = [](std::string_view cell) {
    return quote_csv(fmt::format("{}{}", cell.find_first_of("=+-@") == 0 ? " " : "", cell));
  };
  std::string text =
      std::string(k_utf8_bom) + join(header, ",", quote) + "\n";  // or Excel takes it for its own code page
  for (const KeyedRow& row : rows) {
    text += join(header, ",", [&](const std::string& column) { return quote(row.cell(column)); }) + "\n";
  }
  return text;
}

}  // namespace

StoryFact fact_in_card(const KeyedRow& row, bool in_series) {
  const auto trait = k_traits.parse(keyword_in(row.cell("trait")));
  require_of_card(trait.has_value(), "the trait must be gender, speech, narrator or address");
  require_of_card(!row.cell("character").empty() || trait == Trait::narrator, "the character is missing");
  require_of_card(!in_series || row.cell("chapter").empty() || !row.cell("volume").empty(),
                  "in a series, a chapter needs its volume");
  require_of_card(row.cell("whom").empty() != (trait == Trait::address),
                  "an address needs 'whom', and no other trait takes it");
  return {std::string(row.cell("character")),
          *trait,
          card_value(row, *trait),
          std::string(row.cell("whom")),
          Authority::person,
          {card_number(row, "volume", 1), card_number(row, "chapter", 0)}};
}

KeptFile kept_cards(const fs::path& file, bool in_series) {
  const auto parse = [=](const std::string& bytes) { return parse_cards(bytes, path_text(file), in_series); };
  return {file, FileHistory(file.parent_path(), file.filename()), {parse, cards_csv}};
}

KeyedRows rows_of_cards(const fs::path& file, bool in_series) {
  return parse_cards(kept_cards(file, in_series).read().content, path_text(file), in_series);
}

std::vector<StoryFact> read_cards(const fs::path& file, bool in_series) {
  return transformed(rows_of_cards(file, in_series), [&](const KeyedRow& row) { return fact_in_card(row, in_series); });
}

void update_cards(Project& project, VersionCause cause, const std::function<void(KeyedRows&)>& change,
                  const AgreedChanges& agreed) {
  const bool in_series = project.series() != nullptr;
  const KeptFile file = kept_cards(project.cards_file(), in_series);
  home_store(project).transaction([&] {
    const FileState state = file.read();
    require_agreed(find_mass_change(file.path(), state), agreed);
    KeyedRows rows = parse_cards(state.content, path_text(file.path()), in_series);
    const std::string before = cards_csv(rows);
    change(rows);
    file.take_in(state);
    if (const std::string after = cards_csv(rows); after != before) {
      if (file.versions().empty()) {  // so that the first card can be undone too
        file.write(before, cause);
      }
      file.write(after, cause);
    }
  });
}

void bring_cards_along(Project& project, KeyedRows own) {
  for (KeyedRow& row : own) {
    std::erase_if(row.cells, [](const auto& cell) { return cell.first == "volume"; });
    row.cells.emplace_back("volume", std::to_string(project.volume()));
    row.key = key_of_card(fact_in_card(row, true));
  }
  update_cards(project, VersionCause::imported, [&](KeyedRows& rows) { rows = merge_saves({}, rows, own); });
}

}  // namespace tomeglot
