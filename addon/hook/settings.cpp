#include "hook/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

namespace tomeglot::addon {

namespace {

constexpr int k_longest_window = 1 << 20;

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): llama.cpp sets none by then.
  return value != nullptr ? value : "";
}

/// The first choice is the default.
std::string_view choice(const char* name, const std::vector<std::string_view>& choices) {
  const std::string value = variable(name);
  if (const auto found = value.empty() ? choices.begin() : std::ranges::find(choices, value); found != choices.end()) {
    return *found;
  }
  std::string message = std::string(name) + " is \"" + value + "\", but here it can be:";
  for (const std::string_view known : choices) {
    message.append(known == choices.front() ? " " : ", ").append(known);
  }
  throw std::invalid_argument(message);
}

int read_window(const char* name) {
  const std::string value = variable(name);
  int tokens = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), tokens);
  if (!value.empty() && (error != std::errc() || *end != '\0' || tokens < 0 || tokens > k_longest_window)) {
    throw std::invalid_argument(std::string(name) + " is \"" + value + "\", but must be a number of tokens up to " +
                                std::to_string(k_longest_window));
  }
  return tokens;
}

void read_cpu(Settings& settings) {
  const std::vector<CpuPath> paths = cpu_paths();
  std::vector<std::string_view> choices = {"auto", "off", "reference"};
  std::ranges::transform(paths, std::back_inserter(choices), &CpuPath::name);
  const std::string_view wanted = choice("TOMEGLOT_ADDON_CPU", choices);
  const auto path = wanted == "auto" ? paths.begin() : std::ranges::find(paths, wanted, &CpuPath::name);
  if (path != paths.end()) {
    settings.cpu = CpuUse::tuned;
    settings.cpu_path = *path;
  } else if (wanted == "reference") {
    settings.cpu = CpuUse::reference;
    settings.cpu_path.name = wanted;
  }
}

}  // namespace

Settings read_settings() {
  const std::string_view cuda = choice("TOMEGLOT_ADDON_CUDA", {"auto", "off", "always"});
  const std::string_view versions = choice("TOMEGLOT_ADDON_VERSIONS", {"checked", "known", "any"});
  Settings settings{
      .cuda = cuda == "auto" ? CudaUse::where_faster : (cuda == "off" ? CudaUse::off : CudaUse::always),
      .trims_mtp_head = choice("TOMEGLOT_ADDON_MTP", {"auto", "off"}) == "auto",
      .mtp_window = read_window("TOMEGLOT_ADDON_MTP_WINDOW"),
      .versions = versions == "checked" ? Versions::checked : (versions == "known" ? Versions::known : Versions::any),
      .self_test = choice("TOMEGLOT_ADDON_SELF_TEST", {"0", "1"}) == "1",
  };
  read_cpu(settings);
  return settings;
}

}  // namespace tomeglot::addon
