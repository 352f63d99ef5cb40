#include "settings/raw_settings.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "text/charset.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) {
    return text->get();
  }
  std::ostringstream json;
  json << toml::json_formatter(node);
  return json.str();
}

void flatten(const toml::table& table, const std::string& prefix, const fs::path& path, RawSettings& settings) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (node.is_table() && name != "extra_body") {
      flatten(*node.as_table(), key + ".", path, settings);
      continue;
    }
    RawSetting& setting = settings[key];
    setting = {{}, fmt::format("{}:{}", path_text(path), name.source().begin.line), path.parent_path(), true};
    if (const auto* list = node.as_array()) {
      std::transform(list->begin(), list->end(), std::back_inserter(setting.values), text_of);
    } else {
      setting.values.push_back(text_of(node));
    }
  }
}

}  // namespace

RawSettings read_config_file(const fs::path& path) {
  return parse_config(decode_text(read_file(path, k_mebibyte), path_text(path)), path);
}

RawSettings parse_config(std::string_view text, const fs::path& path) {
  RawSettings settings;
  try {
    flatten(toml::parse(without_bom(text)), "", path, settings);
  } catch (const toml::parse_error& error) {
    // The parser quotes what it saw, which could be an API key without its quotation marks.
    const std::string_view cause = error.description();
    throw InputError("{}:{}: this is not valid TOML: {}", path_text(path), error.source().begin.line,
                     trim(cause.substr(0, cause.find("saw ")), ", "));
  }
  return settings;
}

std::string toml_string(std::string_view text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(std::string(text)), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string variable_for(std::string_view key) {
  std::string name = "TOMEGLOT_" + replace_all(key, ".", "_");
  std::ranges::transform(name, name.begin(), [](char c) { return c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c; });
  return name;
}

RawSettings read_environment(const Environment& environment, const std::vector<std::string>& keys) {
  RawSettings settings;
  for (const std::string& key : keys) {
    const std::string name = variable_for(key);
    if (const std::string value = variable_or(environment, name, ""); !value.empty()) {
      settings[key] = {{value}, name};
    }
  }
  return settings;
}

}  // namespace tomeglot
