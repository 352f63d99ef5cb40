#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tomeglot {

/// Quoted, if the system's shell would make anything else of it. On Windows that is cmd.
std::string shell_word(std::string_view word);
std::string shell_words(const std::vector<std::string>& words);

/// What goes before a command to give it a variable. `value` is text; `copy_of` names another variable.
std::string shell_assignment(std::string_view name, std::string_view value);
std::string shell_copy(std::string_view name, std::string_view copy_of);

/// The value of a variable, as one word.
std::string shell_variable(std::string_view name);

/// For a file: `split_shell_words` reads them back on every system.
std::string portable_words(const std::vector<std::string>& words);

/// As a shell would split it, with quotes and backslashes, but with nothing expanded. Nothing if a quote is left open.
/// On Windows a backslash is part of a path, unless a quote follows it.
std::optional<std::vector<std::string>> split_shell_words(std::string_view line);

}  // namespace tomeglot
