#include "formats/text/wrapping.hpp"

#include <algorithm>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Lines = std::vector<std::string_view>;

/// The column at which the file is wrapped, or 0. Wrapped lines are about equally long and stop in mid-sentence.
size_t wrap_width(const Lines& lines) {
  constexpr size_t k_narrowest = 50;
  constexpr size_t k_widest = 130;
  std::vector<size_t> unfinished;
  size_t continued = 0;
  for (size_t index = 0; index + 1 < lines.size(); ++index) {
    if (const size_t length = count_characters(lines[index]); length >= k_narrowest && !is_blank(lines[index + 1])) {
      ++continued;
      if (length <= k_widest && !looks_finished(lines[index])) {
        unfinished.push_back(length);
      }
    }
  }
  if (unfinished.size() * 2 <= continued) {
    return 0;
  }
  std::ranges::sort(unfinished);
  return unfinished[unfinished.size() * 3 / 4];
}

size_t indent_of(std::string_view line) {
  size_t indent = 0;
  for (size_t next = 0; next < line.size() && is_space(next_character(line, next));) {
    indent = next;
  }
  return indent;
}

/// A line was broken by the wrapping, and not by the author, if the next word would hardly have fitted on it.
bool runs_on(std::string_view line, std::string_view next, size_t width) {
  if (width == 0 || is_blank(next) || (indent_of(next) > indent_of(line) && looks_finished(line))) {
    return false;
  }
  const std::string_view next_word = trim(next).substr(0, trim(next).find(' '));
  return (count_characters(line) + 1 + count_characters(next_word)) * 5 > width * 4;
}

}  // namespace

std::vector<std::string_view> split_paragraphs(std::string_view text) {
  const Lines lines = split_lines(text);
  const size_t width = wrap_width(lines);
  std::vector<std::string_view> paragraphs;
  for (size_t index = 0; index < lines.size(); ++index) {
    if (is_blank(lines[index])) {
      continue;
    }
    const char* begin = lines[index].data() + indent_of(lines[index]);
    while (index + 1 < lines.size() && runs_on(lines[index], lines[index + 1], width)) {
      ++index;
    }
    const std::string_view last = trim(lines[index]);
    paragraphs.emplace_back(begin, last.data() + last.size());
  }
  return paragraphs;
}

bool looks_finished(std::string_view line) {
  const std::u32string characters = to_utf32(trim(line));
  return characters.empty() || is_any_of(characters.back(), U".!?…:\"'”’»)。！？」』");
}

void append_paragraphs(Splicer& file, std::span<const std::string> paragraphs) {
  const std::string_view bytes = file.original();
  const std::string_view line_end = line_end_of(bytes);
  std::string text(bytes.ends_with(line_end) ? "" : line_end);
  for (const std::string& paragraph : paragraphs) {
    text.append(line_end).append(paragraph).append(line_end);
  }
  file.insert(bytes.size(), text);
}

std::string_view line_end_of(std::string_view text) {
  const size_t at = text.find_first_of("\r\n");
  return at == std::string_view::npos ? "\n" : text.substr(at, text.substr(at).starts_with("\r\n") ? 2 : 1);
}

}  // namespace tomeglot
