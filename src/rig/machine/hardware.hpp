#pragma once

#include <tl/expected.hpp>

#include <vector>

#include "util/bytes.hpp"

namespace tomeglot {

/// How Windows drives an NVIDIA GPU: as a display adapter, or for computing alone, which is a Tesla's default.
enum class DriverMode { unknown, wddm, tcc };

struct Gpu {
  int64_t index = 0;  ///< as nvidia-smi counts
  std::string name;
  std::string uuid;    ///< empty for a described GPU, and for one that is not NVIDIA's
  std::string device;  ///< llama.cpp's name for it ("Vulkan0"), unless CUDA drives it
  Bytes memory = 0;
  Bytes used = 0;                  ///< by other programs
  Bytes reserved = 0;              ///< what the driver takes before a server has loaded anything; 0 if unknown
  int64_t driver = 0;              ///< 570 for NVIDIA's 570.86; 0 if unknown
  int64_t compute_capability = 0;  ///< 61 for a P40; 0 if unknown
  int64_t pcie_lanes = 0;          ///< 0 if unknown
  DriverMode driver_mode = DriverMode::unknown;
  bool ecc = false;
  bool drives_display = false;
  bool is_nvidia = true;
  bool is_integrated = false;       ///< so its memory is a part of the RAM
  bool is_only_on_the_bus = false;  ///< no llama-server lists it, so `device` and `memory` are guesses

  bool predates_cuda_12() const { return compute_capability > 0 && compute_capability < 50; }
  bool is_pascal() const { return compute_capability / 10 == 6; }

  /// "card 0 (Tesla P40)"
  std::string label() const { return fmt::format("card {} ({})", index, name); }
};

/// A GPU of which more is in use has other work than a desktop.
constexpr Bytes k_most_for_a_desktop = 2 * k_gibibyte;

/// A smaller one could hold little more than its own buffers.
constexpr Bytes k_least_useful_gpu = 3 * k_gibibyte;

struct Hardware {
  std::vector<Gpu> gpus;
  Bytes ram = 0;                  ///< the machine's, or a container's share
  Bytes lock_limit = k_no_limit;  ///< how much of it a process may lock
  bool has_avx2 = false;
  bool described = false;    ///< by the user, so it need not be this machine
  std::string driver_fault;  ///< why nvidia-smi told us nothing, on a machine that has it or an NVIDIA GPU
  std::string wsl_fault;     ///< which GPUs Windows has, but keeps from WSL2

  /// What integrated graphics leave of the RAM.
  Bytes unshared_ram() const;
};

constexpr std::string_view k_wsl_remedy =
    "Run llama.cpp's Windows build on Windows itself, and name that server with --translator URL. Or use Tomeglot "
    "for Windows";

/// Only reads: it never changes a GPU's settings.
Hardware probe_hardware();

/// Items with commas between them: "p40,p40,ram=64", "32GB:x4", "cpu,ram=16".
tl::expected<Hardware, std::string> parse_hardware(std::string_view description);

/// Without those that would only hold the others back, such as a small old one that is there for the display.
std::vector<Gpu> worth_using(std::vector<Gpu> gpus);

/// Their labels, with "and" between them.
std::string labels_of(const std::vector<Gpu>& gpus);

}  // namespace tomeglot
