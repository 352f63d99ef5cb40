#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

constexpr std::string_view k_utf8_bom = "\xEF\xBB\xBF";

/// Converts a text file to UTF-8. A byte order mark decides the encoding; then `encoding`, unless it is empty; then
/// UTF-8 if the bytes are valid as such; then a guess. UTF-8 input comes back unchanged, with its mark.
/// Errors name the file by `name`.
std::string decode_text(std::string bytes, std::string_view name, std::string_view encoding = {});

std::string_view without_bom(std::string_view text);

}  // namespace tomeglot
