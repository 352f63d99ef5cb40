#include "formats/markdown/extensions.hpp"

#include <algorithm>

#include "formats/html/xml_syntax.hpp"
#include "text/charset.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_extension = 1000;

void paint(std::string& masked, ByteRange range, char filler) {
  std::replace_if(
      masked.data() + range.begin, masked.data() + range.end, [](char c) { return c != '\n' && c != '\r'; }, filler);
}

void read_field(std::string_view line, std::string_view text, size_t number, MarkdownExtensions& found) {
  const std::string_view key = line.substr(0, line.find(':'));
  const std::string_view written = trim(line.substr(std::min(key.size() + 1, line.size())));
  if (written.empty() || contains("|>[{&*!#", written.substr(0, 1))) {
    return;
  }
  const bool is_quoted = written.size() > 1 && contains("\"'", written.substr(0, 1)) && written.ends_with(written[0]);
  std::string value(is_quoted ? written.substr(1, written.size() - 2) : written);
  value = is_quoted ? replace_all(value, written[0] == '"' ? "\\\"" : "''", written.substr(0, 1)) : value;
  if (is_one_of(key, "description subtitle title")) {
    found.head.children.push_back({.name = key == "description" ? "desc" : "title",
                                   .attributes = {{"data-yaml", ""}},
                                   .children = {text_node(value, range_of(written, text), number)}});
  } else if (key == "author") {
    found.head.children.push_back(author_node(value));
  } else if (is_one_of(key, "lang language")) {
    found.language = value;
  }
}

/// Returns where the book's text starts.
size_t read_front_matter(std::string_view text, MarkdownExtensions& found) {
  constexpr size_t k_longest_front_matter = 20'000;
  const std::vector<std::string_view> lines = split_lines(without_bom(text).substr(0, k_longest_front_matter));
  const size_t start = text.size() - without_bom(text).size();
  if (lines.size() < 3 || trim(lines[0]) != "---" || !contains(lines[1], ":")) {
    return start;
  }
  const auto last = std::find_if(lines.begin() + 1, lines.end(),
                                 [](std::string_view line) { return is_one_of(trim(line), "--- ..."); });
  if (last == lines.end()) {
    return start;
  }
  for (auto line = lines.begin() + 1; line != last; ++line) {
    read_field(*line, text, line - lines.begin() + 1, found);
  }
  return range_of(*last, text).end;
}

/// As pandoc has it: no space inside the dollars and no digit after them, so "$5 or $6" is prose.
size_t size_of_maths(std::string_view rest) {
  const std::string_view fence = rest.starts_with("$$") ? "$$" : "$";
  const size_t end = rest.find(fence, fence.size());
  if (end == std::string_view::npos || end == fence.size()) {
    return 0;
  }
  const std::string_view inside = rest.substr(fence.size(), end - fence.size());
  const bool is_tight = trim(inside) == inside && inside.find_first_of("\r\n") == std::string_view::npos &&
                        (end + 1 == rest.size() || !is_ascii_digit(rest[end + 1]));
  const bool is_one_block = !contains(inside, "\n\n") && !contains(inside, "\n\r") && !contains(inside, "`");
  return is_one_block && (fence == "$$" || is_tight) ? end + fence.size() : 0;
}

std::optional<XmlNode> read_extension(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at, k_longest_extension);
  const auto spanning = [&](size_t size) { return ByteRange{at, at + size}; };
  if (const size_t size = rest[0] == '$' ? size_of_maths(rest) : 0; size > 0) {
    return XmlNode{.name = "math", .range = spanning(size), .children = {text_node(std::string(rest.substr(0, size)))}};
  }
  const size_t end = rest.find_first_of(rest[0] == '{' ? "}\r\n" : "] \t\r\n");
  if (end == std::string_view::npos || end < 3 || !contains("]}", rest.substr(end, 1))) {
    return std::nullopt;
  }
  const std::string name(rest.substr(2, std::min(end, rest.find(' ')) - 2));
  if (rest.starts_with("{#")) {
    return XmlNode{.name = "span", .attributes = {{"id", name}}, .range = spanning(end + 1)};
  }
  if (!rest.starts_with("[^")) {
    return std::nullopt;
  }
  if (rest.substr(end).starts_with("]:") && (at == 0 || contains("\r\n", text.substr(at - 1, 1)))) {
    return XmlNode{.name = "span", .attributes = {{"data-defines", "note-" + name}}, .range = {at + 2, at + end + 2}};
  }
  return XmlNode{.name = "a",
                 .attributes = {{"href", "#note-" + name}, {"role", "doc-noteref"}},
                 .range = spanning(end + 1),
                 .children = {text_node(name)}};
}

}  // namespace

MarkdownExtensions find_markdown_extensions(std::string_view text) {
  MarkdownExtensions found{std::string(text), {.name = "head"}};
  const size_t start = read_front_matter(text, found);
  paint(found.masked, {0, start}, '\n');
  for (size_t at = text.find_first_of("\\$[{", start); at < text.size(); at = text.find_first_of("\\$[{", at + 1)) {
    if (text[at] == '\\') {
      ++at;
    } else if (auto node = read_extension(text, at)) {
      std::fill(found.masked.data() + node->range.begin, found.masked.data() + node->range.end, ',');
      if (node->has_attribute("data-defines")) {
        found.masked.replace(at, 2, "- ");
      }
      at = node->range.end - 1;
      found.inlines.push_back(std::move(*node));
    }
  }
  return found;
}

}  // namespace tomeglot
