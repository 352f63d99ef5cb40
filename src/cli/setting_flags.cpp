#include "cli/setting_flags.hpp"

#include "util/error.hpp"

namespace tomeglot {

void SettingFlags::add(const std::string& flag, const std::string& key, const std::string& type,
                       const std::string& help) {
  m_command.repeated(flag, type, help, [&settings = m_settings, flag, key](const std::string& value) {
    RawSetting& setting = settings[key];
    setting.origin = flag;
    setting.values.resize(key.ends_with(".url") || key == "rig.models" ? setting.values.size() : 0);
    setting.values.push_back(value);
  });
}

void SettingFlags::add(std::span<const SettingFlag> flags) {
  for (const SettingFlag& each : flags) {
    add(each.flag, each.key, each.type, each.help);
  }
}

void SettingFlags::add_switch(const std::string& flag, const std::string& key, const std::string& help) {
  m_command.flag(flag, [&settings = m_settings, flag, key] { settings[key] = {{"true"}, flag}; }, help);
}

void SettingFlags::add_skip(const std::string& help) {
  const auto take = [&settings = m_settings](const std::string& stage) {
    settings["stages." + stage + ".enabled"] = {{"false"}, "--skip"};
  };
  m_command.repeated("--skip", "STAGE", help, take, ',');
}

void SettingFlags::add_config(fs::path& file, const std::string& example) {
  const auto take = [&settings = m_settings](const std::string& assignment) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw InputError("--set: expected KEY=VALUE, as in --set translator.temperature=0.3");
    }
    settings[assignment.substr(0, equals)] = {{assignment.substr(equals + 1)}, "--set"};
  };
  m_command.option("--config", file, "FILE", "Settings (default: ./tomeglot.toml, if it exists)");
  m_command.repeated("--set", "KEY=VALUE", "Any setting: --set " + example, take);
}

void add_yes(CliCommand& command, bool& yes) {
  command.flag("-y,--yes", yes, "Agree to every question, such as one about a download");
}

}  // namespace tomeglot
