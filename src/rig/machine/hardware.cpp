#include "rig/machine/hardware.hpp"

#include <algorithm>

#include "platform/process.hpp"
#include "platform/system.hpp"
#include "rig/machine/known_gpus.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr Bytes k_assumed_ram = 128 * k_gibibyte;

/// "6.1" is 61. Anything else, such as "[N/A]", is 0.
int64_t capability_of(std::string_view text) {
  return contains(text, ".") ? parse_number<int64_t>(replace_all(text, ".", "")).value_or(0) : 0;
}

std::optional<Gpu> gpu_of(const std::vector<std::string>& fields, std::string_view line) {
  const std::vector<std::string_view> values = split(line, ',');
  if (values.size() != fields.size()) {
    return std::nullopt;
  }
  const auto value = [&](std::string_view field) {
    const size_t index = std::ranges::find(fields, field) - fields.begin();
    return index < values.size() ? trim(values[index]) : "";
  };
  const auto number = [&](std::string_view field) { return int64_t{parse_number<uint32_t>(value(field)).value_or(0)}; };
  Gpu gpu{.index = number("index"),
          .name = std::string(value("name")),
          .uuid = std::string(value("uuid")),
          .memory = number("memory.total") * k_mebibyte,
          .used = number("memory.used") * k_mebibyte,
          .driver = parse_number<uint16_t>(split(value("driver_version"), '.').front()).value_or(0),
          .compute_capability = capability_of(value("compute_cap")),
          .pcie_lanes = number("pcie.link.width.current"),
          .ecc = value("ecc.mode.current") == "Enabled",
          .drives_display = value("display_active") == "Enabled"};
  if (const auto known = find_known_gpu(gpu.name); known && gpu.compute_capability == 0) {
    gpu.compute_capability = known->compute_capability;
  }
  // The last driver for Kepler is from before nvidia-smi could tell a generation.
  if (gpu.compute_capability == 0 && contains_any(gpu.name, {"GT 6", "GT 7", "Tesla K"})) {
    gpu.compute_capability = 35;
  }
  return gpu.memory > 0 ? std::optional(gpu) : std::nullopt;
}

tl::expected<std::vector<Gpu>, std::string> ask_nvidia_smi() {
  std::vector<std::string> fields{"index",
                                  "uuid",
                                  "name",
                                  "memory.total",
                                  "memory.used",
                                  "ecc.mode.current",
                                  "pcie.link.width.current",
                                  "driver_version",
                                  "compute_cap",
                                  "display_active"};
  // An old driver refuses the whole query for one field that it does not know. We can do without the last two.
  for (int spare_fields = 2;; --spare_fields, fields.pop_back()) {
    const auto reply =
        capture({"nvidia-smi", {"--query-gpu=" + join(fields, ","), "--format=csv,noheader,nounits"}}, Seconds(30));
    if (!reply) {
      return tl::unexpected("nvidia-smi " + reply.error());
    }
    std::vector<Gpu> gpus;
    for (const std::string_view line : split_lines(reply->output)) {
      if (const auto gpu = gpu_of(fields, line)) {
        gpus.push_back(*gpu);
      }
    }
    if (!gpus.empty()) {
      return gpus;
    }
    if (spare_fields == 0) {
      const std::string said(trim(reply->output + reply->errors));
      return tl::unexpected("nvidia-smi lists no card: " + said.substr(0, said.find('\n')));
    }
  }
}

/// Each GPU's name and mode, in the order of their indices. Windows' own nvidia-smi can be run from inside WSL2 too.
std::vector<std::pair<std::string, DriverMode>> ask_windows_for_modes() {
  const auto reply =
      capture({"nvidia-smi.exe", {"--query-gpu=name,driver_model.current", "--format=csv,noheader"}}, Seconds(30));
  return transformed(split_lines(reply ? std::string_view(reply->output) : ""), [](std::string_view line) {
    const DriverMode mode = trim(line).ends_with(", TCC")    ? DriverMode::tcc
                            : trim(line).ends_with(", WDDM") ? DriverMode::wddm
                                                             : DriverMode::unknown;
    return std::pair(std::string(line.substr(0, line.rfind(','))), mode);
  });
}

void add_driver_modes(std::vector<Gpu>& gpus) {
  const auto modes = ask_windows_for_modes();
  for (Gpu& gpu : gpus) {
    gpu.driver_mode = gpu.index < std::ssize(modes) ? modes[gpu.index].second : DriverMode::unknown;
  }
}

std::string ask_windows_for_hidden_gpus() {
  std::vector<std::string> names;
  for (const auto& [name, mode] : ask_windows_for_modes()) {
    if (mode == DriverMode::tcc) {
      names.push_back(name);
    }
  }
  return names.empty() ? "" : fmt::format("WSL2 cannot use {}, which Windows drives in TCC mode", join(names, " and "));
}

/// AMD's and Intel's, until a llama-server tells us more. Integrated graphics are no reason to get another build.
std::vector<Gpu> guess_gpus(const std::vector<BusGpu>& bus) {
  constexpr Bytes k_smallest_of_intel = 4 * k_gibibyte;
  std::vector<Gpu> gpus;
  for (const BusGpu& found : bus) {
    const bool is_intel = found.maker == BusGpu::Maker::intel;
    const Bytes memory = is_intel && !found.is_integrated ? k_smallest_of_intel : found.memory;
    if (memory >= k_least_useful_gpu) {
      gpus.push_back({.index = std::ssize(gpus),
                      .name = is_intel ? "an Intel GPU" : "an AMD GPU",
                      .device = fmt::format("Vulkan{}", gpus.size()),
                      .memory = memory,
                      .is_nvidia = false,
                      .is_only_on_the_bus = true});
    }
  }
  return gpus;
}

void keep_visible_gpus(std::vector<Gpu>& gpus, std::string_view visible) {
  std::erase_if(gpus, [&](const Gpu& gpu) {
    return std::ranges::none_of(split(visible, ','), [&](std::string_view item) {
      return trim(item) == std::to_string(gpu.index) || (item.size() > 4 && gpu.uuid.starts_with(trim(item)));
    });
  });
}

/// "24GB", "512MB", "7.5". Memory is sold in powers of two, so GB is GiB.
std::optional<Bytes> parse_size(std::string_view text) {
  const size_t end = std::min(text.size(), text.find_first_not_of("0123456789."));
  const std::string_view unit = trim(text.substr(end));
  const auto amount = parse_number<double>(text.substr(0, end));
  const bool in_mib = !unit.empty() && is_one_of(unit, "m mb mib");
  if (!amount || *amount > 1e6 || !(in_mib || unit.empty() || is_one_of(unit, "g gb gib"))) {
    return std::nullopt;
  }
  return static_cast<Bytes>(*amount * static_cast<double>(in_mib ? k_mebibyte : k_gibibyte));
}

/// "p40:x1:ecc"
tl::expected<Gpu, std::string> parse_gpu(std::string_view item) {
  const std::vector<std::string_view> words = split(item, ':');
  Gpu gpu;
  if (const auto known = find_known_gpu(words[0])) {
    gpu = {.name = std::string(known->name),
           .memory = known->mib * k_mebibyte,
           .compute_capability = known->compute_capability,
           .is_nvidia = known->compute_capability > 0};
  } else if (const auto size = parse_size(words[0]); size && *size > 0 && !parse_number<double>(words[0])) {
    gpu = {.name = size_text(*size), .memory = *size};
  } else {
    return tl::unexpected(
        fmt::format("'{}' is not cpu, ram=SIZE, memlock=SIZE, a GPU's size such as 12GB, or its name such as {}",
                    words[0], hint_at_known_gpus(words[0])));
  }
  for (const std::string_view word : std::span(words).subspan(1)) {
    if (word == "ecc") {
      gpu.ecc = true;
    } else if (word == "display") {
      gpu.drives_display = true;
    } else if (word.starts_with("cc") && capability_of(word.substr(2)) > 0) {
      gpu.compute_capability = capability_of(word.substr(2));
    } else if (is_one_of(word, "x1 x2 x4 x8 x16")) {
      gpu.pcie_lanes = parse_number<int64_t>(word.substr(1)).value_or(0);
    } else if (const auto size = parse_size(word); size && *size > 0) {
      gpu.memory = *size;
    } else {
      return tl::unexpected(fmt::format(
          "'{}' is not ecc, display, a size such as 16GB, a link such as x4, or a generation such as cc6.1", word));
    }
  }
  gpu.memory -= gpu.ecc ? gpu.memory / 16 : 0;
  return gpu;
}

}  // namespace

Hardware probe_hardware() {
  Hardware hardware{.ram = installed_ram(), .lock_limit = lockable_ram(), .has_avx2 = cpu_has_avx2()};
  const std::vector<BusGpu> bus = gpus_on_the_bus();
  if (!find_program("nvidia-smi")) {
    hardware.driver_fault = std::ranges::count(bus, BusGpu::Maker::nvidia, &BusGpu::maker) > 0
                                ? "there is an NVIDIA card, but no nvidia-smi"
                                : "";
  } else if (auto gpus = ask_nvidia_smi()) {
    hardware.gpus = std::move(*gpus);
    if (runs_on_windows()) {
      add_driver_modes(hardware.gpus);
    }
  } else {
    hardware.driver_fault = gpus.error();
  }
  if (const auto visible = look_up(current_environment(), "CUDA_VISIBLE_DEVICES")) {
    keep_visible_gpus(hardware.gpus, *visible);
  }
  if (hardware.gpus.empty()) {
    hardware.gpus = guess_gpus(bus);
  }
  hardware.wsl_fault = runs_in_wsl() ? ask_windows_for_hidden_gpus() : "";
  return hardware;
}

tl::expected<Hardware, std::string> parse_hardware(std::string_view description) {
  Hardware hardware{.ram = k_assumed_ram, .has_avx2 = true, .described = true};
  const std::string lowered = ascii_lower(description);
  for (const std::string_view written : split(lowered, ',')) {
    const std::string_view item = trim(written);
    if (item.starts_with("ram=") || item.starts_with("memlock=")) {
      const auto size = parse_size(item.substr(item.find('=') + 1));
      if (!size) {
        return tl::unexpected(fmt::format("'{}' needs a size such as 64GB", item));
      }
      (item.starts_with("ram=") ? hardware.ram : hardware.lock_limit) = *size;
    } else if (item != "cpu") {
      auto gpu = parse_gpu(item);
      if (!gpu) {
        return tl::unexpected(gpu.error());
      }
      gpu->index = std::ssize(hardware.gpus);
      gpu->device = gpu->is_nvidia ? "" : fmt::format("Vulkan{}", gpu->index);
      hardware.gpus.push_back(*gpu);
    }
  }
  if (hardware.gpus.size() > 16) {
    return tl::unexpected<std::string>("llama.cpp takes at most 16 cards");
  }
  return hardware;
}

Bytes Hardware::unshared_ram() const {
  const Bytes shared = sum_of(gpus, [](const Gpu& gpu) { return gpu.is_integrated ? gpu.memory : 0; });
  return ram - std::min(shared, ram / 2);
}

std::vector<Gpu> worth_using(std::vector<Gpu> gpus) {
  const auto is_weak = [](const Gpu& gpu) { return gpu.predates_cuda_12() || gpu.memory < k_least_useful_gpu; };
  if (!std::ranges::all_of(gpus, is_weak)) {
    std::erase_if(gpus, is_weak);
  }
  return gpus;
}

std::string labels_of(const std::vector<Gpu>& gpus) {
  return join(gpus, " and ", &Gpu::label);
}

}  // namespace tomeglot
