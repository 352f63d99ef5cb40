#include "settings/rig_settings.hpp"

#include <algorithm>

#include "platform/shell_words.hpp"
#include "platform/system.hpp"
#include "rig/install/official_builds.hpp"
#include "rig/models/setbacks.hpp"
#include "rig/plan/option_table.hpp"
#include "settings/roles.hpp"

namespace tomeglot {
namespace {

void read_option(SettingReader& reader, const std::string& key, const OptionRow& row, ServerChoices& choices) {
  const auto read = [&]<typename Value>(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      reader.read(key, value, names_of(value));
    } else if constexpr (std::is_same_v<Value, int64_t> || std::is_same_v<Value, double>) {
      reader.read(key, value, row.range.first, row.range.second);
    } else {
      reader.read(key, value);
    }
  };
  if (const auto written = reader.text(key); written == "auto") {
    row.choose(choices, std::nullopt);
  } else if (written) {
    OptionValue value = row.blank();
    std::visit(read, value);
    row.choose(choices, value);
  }
}

/// Returns whether the key is set.
bool read_model_source(SettingReader& reader, const std::string& key, const ModelStore& store, ModelSource& source) {
  const auto written = reader.text(key);
  if (written && written->starts_with("hf:")) {
    const auto found = parse_hub_address(std::string_view(*written).substr(3), store);
    if (!found) {
      reader.reject(
          key, fmt::format("expected hf:OWNER/REPOSITORY/FILE.gguf or hf:OWNER/REPOSITORY@REVISION/FILE.gguf, not '{}'",
                           *written));
    }
    source = *found;
  } else if (written) {
    source = {};
    reader.read(key, source.file);
  }
  double gigabytes = static_cast<double>(source.size) / 1e9;
  reader.read(key + "_gb", gigabytes, 0, 1e5);
  source.size = static_cast<Bytes>(gigabytes * 1e9);
  return written.has_value();
}

void read_gpus(SettingReader& reader, const std::string& key, std::vector<int64_t>& gpus) {
  const std::string written = join(reader.list(key), ",");
  if (written.empty()) {
    return;
  }
  gpus.clear();
  for (const std::string_view item : split(written, ',')) {
    const auto index = parse_number<uint8_t>(trim(item));
    if (!index) {
      reader.reject(key, fmt::format("expected the numbers of cards, such as 0,1, not '{}'", written));
    }
    gpus.push_back(*index);
  }
}

void read_server_choices(SettingReader& reader, const std::string& section, ServerChoices& choices) {
  read_gpus(reader, section + "cards", choices.gpus);
  for (const OptionRow& row : option_table()) {
    read_option(reader, section + std::string(row.key), row, choices);
  }
  if (const auto written = reader.text(section + "arguments")) {
    const auto words = split_shell_words(*written);
    if (!words) {
      reader.reject(section + "arguments", "a quotation mark is not closed");
    }
    choices.extra_arguments = *words;
  }
}

void read_server(SettingReader& reader, const std::string& section, const ModelStore& store, ServerChoices& choices) {
  if (read_model_source(reader, section + "model", store, choices.model)) {
    choices.mtp_model = {};  // it was another model's
    choices.seeks_mtp_model = true;
  }
  if (read_model_source(reader, section + "mtp_model", store, choices.mtp_model)) {
    choices.seeks_mtp_model = false;
  }
  reader.read(section + "chat_template", choices.chat_template);
  read_server_choices(reader, section, choices);
}

void read_address(SettingReader& reader, RigSettings& rig) {
  reader.read("rig.host", rig.host);
  if (rig.host.empty() || !std::ranges::all_of(rig.host, [](char c) {
        return is_ascii_alphanumeric(c) || c == '.' || c == ':' || c == '-';
      })) {
    reader.reject("rig.host", fmt::format("expected an address such as 0.0.0.0, not '{}'", rig.host));
  }
  reader.read("rig.port", rig.translator_port, 1, 65534);
  rig.proofreader_port = rig.translator_port == 0 ? 0 : rig.translator_port + 1;
  reader.read("rig.translator.port", rig.translator_port, 1, 65535);
  reader.read("rig.proofreader.port", rig.proofreader_port, 1, 65535);
  if (rig.translator_port != 0 && rig.translator_port == rig.proofreader_port) {
    reader.reject(reader.text("rig.proofreader.port") ? "rig.proofreader.port" : "rig.translator.port",
                  "the two servers need different ports");
  }
  reader.read("rig.key", rig.key);
  rig.key = std::string(trim(rig.key));
  // llama-server reads its key as a list in CSV.
  if (std::ranges::any_of(rig.key, [](char c) { return c <= ' ' || c > '~' || c == ',' || c == '"'; })) {
    reader.reject("rig.key", "a key can hold only printable ASCII characters, without spaces, commas or quotes");
  }
}

}  // namespace

void RigSettings::fix_ports() {
  if (translator_port == 0) {
    translator_port = proofreader_port == 8080 ? 8081 : 8080;
  }
  if (proofreader_port == 0) {
    proofreader_port = translator_port == 8081 ? 8080 : 8081;
  }
}

void read_choices(SettingReader& reader, const std::string& section, const ModelStore& store, Profile& profile) {
  reader.read(section + "cpu_only", profile.cpu_only);
  reader.read(section + "reading_order", profile.reading_order);
  if (const auto written = reader.text(section + "desktop_mib"); written == "auto") {
    profile.desktop_mib.reset();
  } else if (written) {
    reader.read(section + "desktop_mib", profile.desktop_mib.emplace(), 0, 1e6);
  }
  read_server_choices(reader, section, profile.translator);
  read_server_choices(reader, section, profile.proofreader);
  read_server(reader, section + "translator.", store, profile.translator);
  read_server(reader, section + "proofreader.", store, profile.proofreader);
}

RigSettings read_rig_settings(SettingReader& reader, const Environment& environment) {
  const UserFolders user = user_folders(environment);
  const fs::path hub_home = to_path(variable_or(environment, "HF_HOME", path_text(user.cache / "huggingface")));
  RigSettings rig{.choices = reader.section("rig."),
                  .data_folder = user.data / "tomeglot",
                  .profiles_folder = user.config / "tomeglot/profiles",
                  .translator_sampling = read_role_sampling(reader, Role::translator),
                  .proofreader_sampling = read_role_sampling(reader, Role::proofreader)};
  rig.store = {.folder = rig.data_folder / "models",
               .hub_cache = to_path(variable_or(environment, "HF_HUB_CACHE", path_text(hub_home / "hub"))),
               .hub_url = std::string(trim(variable_or(environment, "HF_ENDPOINT", "https://huggingface.co"), "/")),
               .token = std::string(trim(variable_or(environment, "HF_TOKEN", "")))};
  double patience = k_download_patience.count();
  reader.read("rig.download_patience", patience, 0, 1e7);
  rig.store.patience = Seconds(patience);
  reader.read("rig.models_folder", rig.store.folder);
  reader.read("rig.llama_server", rig.llama_server);
  reader.read("rig.llama_mirror", rig.llama_mirror);
  rig.llama_mirror = std::string(trim(rig.llama_mirror, "/ "));
  if (const std::string& url = rig.llama_mirror;
      !url.empty() && url != k_no_mirror && !url.starts_with("https://") && !url.starts_with("http://")) {
    reader.reject("rig.llama_mirror", fmt::format("expected a URL or {}, not '{}'", k_no_mirror, url));
  }
  reader.read("rig.models", rig.models);
  reader.read("rig.slot_trial", rig.slot_trial);
  reader.read("rig.addon_library", rig.addon_library);
  if (!rig.addon_library.empty() && !fs::is_regular_file(rig.addon_library)) {
    reader.reject("rig.addon_library", fmt::format("there is no file {}", path_text(rig.addon_library)));
  }

  reader.read("rig.profile", rig.profile);
  if (to_path(rig.profile).has_parent_path() || rig.profile.ends_with(".toml")) {
    fs::path file;
    reader.read("rig.profile", file);
    rig.profile = path_text(absolute_path(file));
  }
  if (const auto written = reader.text("rig.hardware")) {
    const auto hardware = parse_hardware(*written);
    if (!hardware) {
      reader.reject("rig.hardware", hardware.error());
    }
    rig.hardware = *hardware;
  }
  read_address(reader, rig);

  Profile checked_now;  // so that a mistake shows whether or not the rig is used
  read_choices(reader, "rig.", rig.store, checked_now);
  rig.cpu_only = checked_now.cpu_only || rig.profile == "cpu";
  rig.reading_order = checked_now.reading_order;
  return rig;
}

}  // namespace tomeglot
