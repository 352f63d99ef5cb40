#include "container/start_tag.hpp"

#include <algorithm>

#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string_view take(std::string_view& rest, size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}

void skip_any_of(std::string_view& rest, std::string_view characters) {
  take(rest, rest.find_first_not_of(characters));
}

std::string_view take_value(std::string_view& rest) {
  // A quote that is not closed before the next tag was a slip, and must not swallow the text.
  const size_t end = rest.starts_with('"') || rest.starts_with('\'') ? rest.find(rest[0], 1) : std::string_view::npos;
  const bool is_sound =
      end != std::string_view::npos && (rest.substr(0, end).find_first_of("<>") == std::string_view::npos ||
                                        rest.substr(end + 1, 1).find_first_of(" \t\r\n/>") == 0);
  if (!is_sound) {
    return take(rest, rest.find_first_of(" \t\r\n>"));
  }
  return take(rest, end + 1).substr(1, end - 1);
}

}  // namespace

StartTag scan_start_tag(std::string_view text) {
  constexpr std::string_view k_spaces = " \t\r\n\f";
  constexpr size_t k_most_attributes = 1000;
  std::string_view rest = text.substr(std::min<size_t>(text.size(), 1));
  StartTag tag{take(rest, rest.find_first_of(" \t\r\n\f/<>"))};
  while (!rest.empty() && rest[0] != '<' && tag.attributes.size() < k_most_attributes) {
    if (rest[0] == '>' || rest.starts_with("/>")) {
      tag.closes_itself = rest[0] == '/';
      tag.size = text.size() - rest.size() + (tag.closes_itself ? 2 : 1);
      break;
    }
    RawAttribute attribute{take(rest, rest.find_first_of(" \t\r\n\f/<>="))};
    if (attribute.name.empty()) {
      take(rest, 1);
      continue;
    }
    skip_any_of(rest, k_spaces);
    if (rest.starts_with('=')) {
      take(rest, 1);
      skip_any_of(rest, k_spaces);
      attribute.value = take_value(rest);
    }
    tag.attributes.push_back(attribute);
  }
  return tag;
}

bool is_xml_name(std::string_view name) {
  return !name.empty() && is_ascii_letter(name.front()) && name.back() != ':' &&
         std::ranges::all_of(name, [](char c) { return is_ascii_alphanumeric(c) || contains("-_.:", {&c, 1}); });
}

}  // namespace tomeglot
