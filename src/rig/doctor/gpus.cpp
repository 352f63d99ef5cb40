#include "platform/system.hpp"
#include "rig/doctor/each_group.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string as_administrator(const std::string& command) {
  return fmt::format("{}:\n  {}{}",
                     runs_on_windows() ? " in a terminal that runs as administrator, and reboot" : ", and reboot",
                     runs_on_windows() ? "" : "sudo ", command);
}

void examine_driver_mode(const Gpu& gpu, std::vector<Advice>& advice) {
  if (gpu.driver_mode == DriverMode::tcc) {
    advice.push_back(
        {"tcc", Severity::note,
         fmt::format("Windows drives {} in TCC mode, which is the best for a llama-server with CUDA. Vulkan, WSL2 "
                     "and Task Manager do not see it.",
                     gpu.label()),
         "Leave it so. nvidia-smi shows its load."});
  } else if (gpu.driver_mode == DriverMode::wddm) {
    const bool could_be_tcc = contains(gpu.name, "Tesla") && !gpu.drives_display;
    advice.push_back(
        {"wddm", could_be_tcc ? Severity::slow : Severity::note,
         fmt::format("Windows drives {} in WDDM mode. When its memory is full, the driver moves some to RAM, and "
                     "a server then turns slow where it would have failed and been given less.",
                     gpu.label()),
         could_be_tcc ? "Put it in TCC mode" + as_administrator(fmt::format("nvidia-smi -i {} -dm TCC", gpu.index))
                      : "In NVIDIA Control Panel, under Manage 3D settings, set CUDA - Sysmem Fallback Policy to "
                        "Prefer No Sysmem Fallback."});
  }
}

void examine_gpu(const Gpu& gpu, std::vector<Advice>& advice) {
  // GPUs with HBM (compute capability x.0 from 6.0 on) keep their check bits apart, at no cost.
  if (gpu.ecc && (gpu.compute_capability < 60 || gpu.compute_capability % 10 != 0)) {
    advice.push_back(
        {"ecc", Severity::slow,
         fmt::format("ECC is on for {}. On a P40 that costs 1.5 GB and about 9% of the speed.", gpu.label()),
         "Turn it off" + as_administrator(fmt::format("nvidia-smi -i {} -e 0", gpu.index))});
  }
  if (gpu.used > k_most_for_a_desktop) {
    advice.push_back(
        {"card-in-use", Severity::note, fmt::format("Other programs hold {} of {}.", size_text(gpu.used), gpu.label()),
         "Stop them before you start servers: nvidia-smi lists them. The other findings take the card as free."});
  }
}

void examine_placement(const PlannedServer& server, std::vector<Advice>& advice) {
  const ServerOptions& options = server.options;
  for (size_t index = 0; index < options.gpus.size(); ++index) {
    const Gpu& gpu = options.gpus[index];
    if (options.n_cpu_moe > 0 && gpu.pcie_lanes > 0 && gpu.pcie_lanes <= 4) {
      advice.push_back({"narrow-link", Severity::slow,
                        fmt::format("The {} has experts in RAM, and {} is on a PCIe x{} link. They cross it for every "
                                    "micro-batch of a prompt.",
                                    server.name(), gpu.label(), gpu.pcie_lanes),
                        "Move the card to an x16 slot, without a riser, or take a model that fits on it."});
    }
    if (const Bytes needed = server.memory.gpus[index].total(); needed > server.room[index]) {
      advice.push_back({"does-not-fit", Severity::fault,
                        fmt::format("The {} needs about {} MiB of {}, which has {} for it.", server.name(),
                                    needed / k_mebibyte, gpu.label(), server.room[index] / k_mebibyte),
                        "Raise --n-cpu-moe, or lower the context or the micro-batch. Where you set none of them, "
                        "'tomeglot rig plan' finds values that fit."});
    }
  }
  const int64_t layers = std::ssize(server.model.main.layers);
  if (!options.gpus.empty() && options.gpu_layers < layers) {
    advice.push_back(
        {"layers-on-cpu", Severity::slow,
         fmt::format("Only {} of the {}'s {} layers are on a card.", options.gpu_layers, server.name(), layers),
         server.model.main.has_experts() ? "Keep every layer on the card, and move experts with --n-cpu-moe."
                                         : "Take a smaller model, or one with experts, which suffers less in RAM."});
  }
}

}  // namespace

void examine_gpus(Diagnosis& diagnosis) {
  if (!diagnosis.hardware.wsl_fault.empty()) {
    diagnosis.advice.push_back({"hidden-from-wsl", diagnosis.hardware.gpus.empty() ? Severity::fault : Severity::slow,
                                diagnosis.hardware.wsl_fault + ".", fmt::format("{}.", k_wsl_remedy)});
  } else if (!diagnosis.hardware.driver_fault.empty() && diagnosis.hardware.gpus.empty()) {
    diagnosis.advice.push_back(
        {"no-driver", Severity::fault, fmt::format("No card can be used: {}", diagnosis.hardware.driver_fault),
         fmt::format("Install NVIDIA's driver, and reboot. Pascal cards need {}version 580 or older.",
                     runs_on_windows() ? "" : "the closed one, ")});
  }
  for (const Gpu& gpu : diagnosis.hardware.gpus) {
    examine_gpu(gpu, diagnosis.advice);
    examine_driver_mode(gpu, diagnosis.advice);
  }
  for (const PlannedServer& server : diagnosis.plan.servers) {
    examine_placement(server, diagnosis.advice);
  }
}

}  // namespace tomeglot
