#include "settings/output_options.hpp"

#include <array>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::array<std::pair<const char*, std::string Typography::*>, 4> k_typography_settings{{
    {"typography.quotes", &Typography::quotes},
    {"typography.dialogue_dash", &Typography::dialogue_dash},
    {"typography.dash", &Typography::dash},
    {"typography.spaced_marks", &Typography::spaced_marks},
}};

}  // namespace

std::optional<Typography> OutputOptions::typography_for(const Language& language) const {
  if (typography.contains("typography.enabled")) {
    return std::nullopt;
  }
  Typography result = typography_of(language);
  for (const auto& [key, field] : k_typography_settings) {
    result.*field = look_up(typography, key).value_or(result.*field);
  }
  return result;
}

std::string OutputOptions::typography_lines() const {
  return join(typography, "", [](const auto& each) { return fmt::format("{}={}\n", each.first, each.second); });
}

OutputOptions OutputOptions::from_typography_lines(std::string_view lines) {
  OutputOptions options;
  for (const std::string_view line : split_lines(lines)) {
    options.typography.emplace(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
  }
  return options;
}

OutputOptions read_output_options(SettingReader& reader) {
  OutputOptions options;
  reader.read("bilingual", options.bilingual);
  reader.read("bilingual_layout", options.layout, k_bilingual_layouts);
  options.bilingual |= options.layout != BilingualLayout::source_first;
  reader.read("format", options.extension);
  options.extension = options.extension.empty() ? "" : "." + ascii_lower(trim(options.extension, "."));
  if (!options.extension.empty() && !is_one_of(options.extension, ".epub .fb2 .fb2.zip .docx .txt")) {
    reader.reject("format", "expected epub, fb2, fb2.zip, docx or txt");
  }
  reader.read("credits.translator", options.translator);
  reader.read("credits.author", options.author);
  reader.read("pseudo", options.pseudo);
  bool enabled = true;
  reader.read("typography.enabled", enabled);
  if (!enabled) {
    options.typography["typography.enabled"] = "false";
  }
  for (const auto& [key, field] : k_typography_settings) {
    const auto written = reader.text(key);
    if (!written) {
      continue;
    }
    if (has_letters(*written) || written->find_first_of("<>[]") != std::string::npos) {
      reader.reject(key, fmt::format("expected punctuation, not '{}'", *written));
    }
    if (field == &Typography::quotes && count_characters(collapse_spaces(*written)) != 4) {
      reader.reject(key,
                    fmt::format("expected the outer marks and then the inner ones, as in «»„“, not '{}'", *written));
    }
    options.typography[key] = collapse_spaces(*written);
  }
  return options;
}

}  // namespace tomeglot
