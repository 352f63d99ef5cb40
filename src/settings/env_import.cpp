#include "settings/env_import.hpp"

#include <algorithm>
#include <array>

#include "platform/shell_words.hpp"
#include "settings/settings.hpp"
#include "text/charset.hpp"

namespace tomeglot {
namespace {

enum class ValueKind { text, number, truth, opposite, percent, characters, path, country, draft_mode };

struct Rule {
  std::string_view variable;
  std::string_view key;
  ValueKind kind;
};

/// `{}` is the role.
constexpr auto k_rules = std::to_array<Rule>({
    {"SOURCE_LANG", "from", ValueKind::text},
    {"TARGET_LANG", "to", ValueKind::text},
    {"COUNTRY", "style", ValueKind::country},
    {"DICTIONARY", "glossary", ValueKind::path},
    {"FAST_TRANS", "mode", ValueKind::draft_mode},
    {"JSON_MODE", "json_mode", ValueKind::truth},
    {"MAX_LEN_CHUNK", "chunk_tokens", ValueKind::characters},
    {"LENGTH_CHECK_THRESHOLD", "length_tolerance", ValueKind::percent},
    {"API_BASE_{}", "{}.url", ValueKind::text},
    {"MODEL_{}", "{}.model", ValueKind::text},
    {"TEMP_{}", "{}.temperature", ValueKind::number},
    {"TIMEOUT_{}", "{}.timeout", ValueKind::number},
    {"NOTHINK_{}", "{}.thinking", ValueKind::opposite},
    {"EXTRA_BODY_{}", "{}.extra_body", ValueKind::text},
    {"TEMP_INITIAL", "stages.draft.temperature", ValueKind::number},
    {"TEMP_SYNOPSIS", "stages.summary.temperature", ValueKind::number},
    {"TEMP_REFLECTION", "stages.review.temperature", ValueKind::number},
    {"TEMP_IMPROVE", "stages.correct.temperature", ValueKind::number},
    {"TEMP_FINAL_EDIT", "stages.proofread.temperature", ValueKind::number},
    {"PRESENCE_PENALTY_REFLECTION", "stages.review.presence_penalty", ValueKind::number},
});

constexpr auto k_their_roles =
    std::to_array<std::pair<const char*, const char*>>({{"TRANSLATE", "translator"}, {"PROOFREAD", "proofreader"}});

struct Variable {
  std::string value;
  std::string origin;
};

/// As python-dotenv reads it. Takes the value off the front of `rest`: a quoted one may run over several lines.
std::optional<std::string> take_value(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  if (!rest.starts_with('"') && !rest.starts_with('\'')) {
    const std::string line = " " + replace_all(rest.substr(0, rest.find('\n')), "\t#", " #");
    return std::string(trim(std::string_view(line).substr(0, line.find(" #"))));
  }
  std::string value;
  for (size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == rest[0]) {
      rest.remove_prefix(at);
      return value;
    }
    const bool escapes = rest[at] == '\\' && at + 1 < rest.size() && (rest[at + 1] == rest[0] || rest[at + 1] == '\\');
    at += escapes ? 1 : 0;
    value += rest[at];
  }
  return std::nullopt;
}

/// Those that have a value.
std::map<std::string, Variable> read_variables(const fs::path& file) {
  const std::string decoded = decode_text(read_file(file, k_mebibyte), path_text(file));
  const std::string text = replace_all(replace_all(without_bom(decoded), "\r\n", "\n"), "\r", "\n") + '\n';
  std::map<std::string, Variable> variables;
  int64_t number = 1;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1), ++number) {
    const std::string_view line = trim(rest.substr(0, rest.find('\n')));
    if (line.empty() || line.starts_with('#')) {
      continue;
    }
    const std::string origin = fmt::format("{}:{}", path_text(file), number);
    std::string_view name = line.substr(0, line.find('='));
    name = trim(name.substr(name.starts_with("export ") ? 7 : 0));
    const auto is_of_a_name = [](char c) { return is_ascii_alphanumeric(c) || c == '_'; };
    if (!contains(line, "=") || name.empty() || !std::ranges::all_of(name, is_of_a_name)) {
      throw InputError("{}: expected NAME=VALUE", origin);
    }
    rest.remove_prefix(rest.find('=') + 1);
    const auto value = take_value(rest);
    if (!value) {
      throw InputError("{}: a quotation mark is not closed", origin);
    }
    number += std::ranges::count(*value, '\n');
    variables[std::string(name)] = {*value, origin};
  }
  std::erase_if(variables, [](const auto& variable) { return variable.second.value.empty(); });
  return variables;
}

std::string convert(ValueKind kind, const Variable& variable, const std::string& name, const fs::path& folder) {
  const std::string& value = variable.value;
  const bool is_true = is_one_of(ascii_lower(value), "true t on yes 1");
  const auto number = [&] {
    const auto parsed = parse_number<double>(value);
    if (!parsed) {
      throw InputError("{}: {}: expected a number, not '{}'", variable.origin, name, value);
    }
    return *parsed;
  };
  switch (kind) {
    case ValueKind::number:
      return fmt::format("{}", number());
    case ValueKind::truth:
    case ValueKind::opposite:
      return is_true == (kind == ValueKind::truth) ? "true" : "false";
    case ValueKind::percent:
      return fmt::format("{}", number() / 100);
    case ValueKind::characters:
      return fmt::format("{:.0f}", number() / 4);  // to a token, in most alphabets
    case ValueKind::path:
      return path_text(absolute_path(folder / to_path(value)).lexically_normal());
    case ValueKind::country:
      return fmt::format("Write for readers in {}.", value);
    case ValueKind::draft_mode:
      return is_true ? "draft" : "full";
    case ValueKind::text:
      break;
  }
  return value;
}

class Importer {
 public:
  explicit Importer(const fs::path& file) : m_file(file), m_variables(read_variables(file)) {}

  ImportedEnv import() && {
    for (const auto& [theirs, ours] : k_their_roles) {
      for (const Rule& rule : k_rules) {
        apply(replace_all(rule.variable, "{}", theirs), replace_all(rule.key, "{}", ours), rule.kind);
      }
      if (take(fmt::format("API_KEY_{}", theirs))) {
        m_notes.push_back(fmt::format("API_KEY_{} was not copied. If the server needs it, put it in {}.", theirs,
                                      variable_for(fmt::format("{}.key", ours))));
      }
    }
    if (m_settings.empty()) {
      throw InputError("{}: none of Sunny Narrator's settings is in it, such as API_BASE_TRANSLATE", path_text(m_file));
    }
    check_settings(m_settings);
    note_the_rest();

    std::string toml = "# Imported from Sunny Narrator's settings.\n";
    for (const auto& [section, lines] : m_sections) {
      toml += (section.empty() ? "" : fmt::format("\n[{}]\n", section)) + lines;
    }
    return {toml, m_notes};
  }

 private:
  std::optional<Variable> take(const std::string& name) {
    auto node = m_variables.extract(name);
    return node ? std::optional(node.mapped()) : std::nullopt;
  }

  void apply(const std::string& name, const std::string& key, ValueKind kind) {
    if (const auto variable = take(name)) {
      const std::string value = convert(kind, *variable, name, m_file.parent_path());
      m_settings[key] = {{value}, fmt::format("{}: {}", variable->origin, name)};
      const bool is_text = kind == ValueKind::text || kind >= ValueKind::path;
      const size_t dot = key.rfind('.');
      m_sections[dot == std::string::npos ? "" : key.substr(0, dot)] +=
          fmt::format("{} = {}\n", key.substr(dot + 1), is_text ? toml_string(value) : value);
    }
  }

  void note_the_rest() {
    if (m_settings.contains("translator.timeout") || m_settings.contains("proofreader.timeout")) {
      m_notes.emplace_back(
          "Here a timeout counts seconds of silence, not a whole request. The default, 600, is plenty.");
    }
    if (const auto format = take("OUTPUT_FORMAT")) {
      m_notes.emplace_back("OUTPUT_FORMAT is not a setting here: the name given with -o decides.");
    }
    const auto book = take("FILE");
    if (!m_variables.empty()) {
      const std::string names = join(m_variables, ", ", [](const auto& variable) { return variable.first; });
      m_notes.push_back(fmt::format("Left out, as nothing here matches them: {}.", names));
    }
    if (book) {
      m_notes.push_back(fmt::format("The book goes on the command line: tomeglot translate {}",
                                    shell_word(path_text(m_file.parent_path() / to_path(book->value)))));
    }
  }

  const fs::path& m_file;
  std::map<std::string, Variable> m_variables;  ///< those that are still to be dealt with
  RawSettings m_settings;
  std::map<std::string, std::string> m_sections;
  std::vector<std::string> m_notes;
};

}  // namespace

ImportedEnv import_env(const fs::path& file) {
  return Importer(file).import();
}

}  // namespace tomeglot
