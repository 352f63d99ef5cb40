#include "formats/html/restyling.hpp"

#include <algorithm>
#include <array>

#include "container/splice.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Views into the sheet.
struct Declaration {
  std::string_view property;
  std::string_view value;
};

std::vector<Declaration> declarations_of(std::string_view css) {
  constexpr std::string_view k_name_characters = "abcdefghijklmnopqrstuvwxyz-";
  std::vector<Declaration> declarations;
  for (size_t start = 0, end = 0; start < css.size(); start = end + 1) {
    end = std::min(css.find_first_of(";{}", start), css.size());
    const std::string_view statement = css.substr(start, end - start);
    if (const size_t colon = statement.rfind(':');
        colon != std::string_view::npos && !css.substr(end).starts_with('{')) {
      const std::string_view before = trim(statement.substr(0, colon));
      const std::string_view after = statement.substr(colon + 1);
      declarations.push_back({before.substr(before.find_last_not_of(k_name_characters) + 1),
                              trim(after.substr(0, after.find_first_of("!/")))});
    }
  }
  return declarations;
}

bool is_vertical(const Declaration& declaration) {
  return declaration.property.ends_with("writing-mode") &&
         is_one_of(declaration.value, "vertical-rl vertical-lr tb-rl");
}

/// In vertical writing a line starts at the top, and the first line is on the right.
std::string turned_property(const Declaration& declaration) {
  using Turn = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Turn, 4> k_sides{
      {{"-top", "-left"}, {"-right", "-top"}, {"-bottom", "-right"}, {"-left", "-bottom"}}};
  const std::string_view property = declaration.property;
  for (const auto& [side, turned] : k_sides) {
    if (property.ends_with(side) &&
        is_one_of(property.substr(0, property.size() - side.size()), "border margin padding")) {
      return replace_all(property, side, turned);
    }
  }
  // A share of the page is there to make a picture fit.
  if (is_one_of(property, "max-height max-width min-height min-width") && !declaration.value.ends_with('%')) {
    return fmt::format("{}{}", property.substr(0, 4), property.ends_with("width") ? "height" : "width");
  }
  return std::string(property);
}

std::string turned_value(const Declaration& declaration) {
  std::vector<std::string_view> sides = split(declaration.value, ' ');
  std::erase(sides, "");
  // The sheet may stand in a page, whose markup must not be shuffled.
  const bool is_plain = declaration.value.find_first_of("(<>&") == std::string_view::npos;
  if (!is_one_of(declaration.property, "margin padding") || sides.size() < 2 || !is_plain) {
    return std::string(declaration.value);
  }
  return fmt::format("{} {} {} {}", sides[1], sides[sides.size() > 2 ? 2 : 0], sides[sides.size() > 3 ? 3 : 1],
                     sides[0]);
}

}  // namespace

std::string restyle(std::string_view css, const Edition& edition) {
  const std::vector<Declaration> declarations = declarations_of(css);
  const bool turns = edition.leaves_vertical_writing() && std::ranges::any_of(declarations, is_vertical);
  const LanguagePair& languages = edition.languages;
  Splicer sheet(css);
  for (const Declaration& each : declarations) {
    if (each.property == "direction" && each.value == direction_of(languages.source)) {
      sheet.replace(range_of(each.value, css), std::string(direction_of(languages.target)));
    } else if (turns) {
      sheet.replace(range_of(each.property, css), turned_property(each));
      sheet.replace(range_of(each.value, css), is_vertical(each) ? "horizontal-tb" : turned_value(each));
    }
  }
  return sheet.result();
}

}  // namespace tomeglot
