#include "platform/shell_words.hpp"

#include <algorithm>
#include <utility>

#include "platform/system.hpp"
#include "util/strings.hpp"

namespace tomeglot {

namespace {

bool is_plain_word(std::string_view word, std::string_view marks) {
  return !word.empty() &&
         std::ranges::all_of(word, [&](char c) { return is_ascii_alphanumeric(c) || contains(marks, {&c, 1}); });
}

std::string posix_word(std::string_view word) {
  return is_plain_word(word, "-_./,:+@%") ? std::string(word) : "'" + replace_all(word, "'", "'\\''") + "'";
}

/// Only outside the quotes can a percent sign be kept from naming a variable.
std::string cmd_word(std::string_view word) {
  return is_plain_word(word, "-_./,:+@") ? std::string(word)
                                         : '"' + replace_all(replace_all(word, "\"", "\"\""), "%", "\"^%\"") + '"';
}

/// Whether a backslash before `next` stands for nothing itself.
bool is_escaped(char next, char open_quote) {
  if (runs_on_windows()) {
    return open_quote != '\'' && (next == '"' || (next == '\'' && open_quote == 0));
  }
  return open_quote == 0 || (open_quote == '"' && contains("\"\\$`", {&next, 1}));
}

}  // namespace

std::string shell_word(std::string_view word) {
  return runs_on_windows() ? cmd_word(word) : posix_word(word);
}

std::string shell_words(const std::vector<std::string>& words) {
  return join(words, " ", shell_word);
}

std::string shell_assignment(std::string_view name, std::string_view value) {
  return runs_on_windows() ? fmt::format("set {} &&", cmd_word(fmt::format("{}={}", name, value)))
                           : fmt::format("{}={}", name, posix_word(value));
}

std::string shell_copy(std::string_view name, std::string_view copy_of) {
  return runs_on_windows() ? fmt::format(R"(set "{}=%{}%" &&)", name, copy_of)
                           : fmt::format("{}={}", name, shell_variable(copy_of));
}

std::string shell_variable(std::string_view name) {
  return runs_on_windows() ? fmt::format(R"("%{}%")", name) : fmt::format(R"("${{{}:?}}")", name);
}

std::string portable_words(const std::vector<std::string>& words) {
  return join(words, " ", posix_word);
}

std::optional<std::vector<std::string>> split_shell_words(std::string_view line) {
  std::string text = replace_all(replace_all(line, "\\\r\n", ""), "\\\n", "");
  if (runs_on_windows()) {
    text = replace_all(replace_all(text, "^\r\n", ""), "^\n", "");
  }
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote == 0 && is_ascii_space(c)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.emplace_back();
    }
    if (c == quote || (quote == 0 && (c == '\'' || c == '"'))) {
      quote = quote == 0 ? c : '\0';
      continue;
    }
    at += c == '\\' && at + 1 < text.size() && is_escaped(text[at + 1], quote) ? 1 : 0;
    words.back() += text[at];
  }
  return quote == 0 ? std::optional(words) : std::nullopt;
}

}  // namespace tomeglot
