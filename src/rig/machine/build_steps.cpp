#include <algorithm>
#include <set>

#include "platform/shell_words.hpp"
#include "platform/system.hpp"
#include "rig/machine/server_build.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr int64_t k_oldest_in_cuda_13 = 75;
constexpr int64_t k_least_driver_for_cuda_12 = 525;

struct Recipe {
  std::string packages;
  std::string preparation;
  std::string options;
};

/// glibc declares sinpi and cospi from 2.41 on, and rsqrt from 2.42 on, otherwise than CUDA's header does. This is the
/// remedy of llama.cpp's docs/build.md, except that mending rsqrt before its time would break it.
std::string mend_cuda_header(std::string_view toolkit, int64_t glibc) {
  return fmt::format(R"(sudo sed -i -E 's/^(extern .* (sinpi|cospi{})f?\((double|float) x\));/\1 noexcept (true);/' )"
                     "{}/include/crt/math_functions.h\n",
                     glibc >= 42 ? "|rsqrt" : "", toolkit);
}

/// Empty if that of a GPU is unknown, which leaves them to CMake.
std::string architectures_option(const std::vector<Gpu>& gpus) {
  std::set<int64_t> capabilities;
  for (const Gpu& gpu : gpus) {
    capabilities.insert(gpu.compute_capability);
  }
  const std::string architectures = join(capabilities, ";", [](int64_t n) { return std::to_string(n); });
  return capabilities.contains(0) ? "" : " -DCMAKE_CUDA_ARCHITECTURES=" + shell_word(architectures);
}

Recipe cuda_recipe(const std::vector<Gpu>& gpus) {
  const int64_t oldest = std::ranges::min(gpus, {}, &Gpu::compute_capability).compute_capability;
  const bool needs_12 = oldest < k_oldest_in_cuda_13;
  const std::string_view toolkit = needs_12 ? "/usr/local/cuda-12.9" : "/usr/local/cuda";
  Recipe recipe{
      .preparation = fmt::format("# Install {} from https://developer.nvidia.com/cuda-toolkit-archive{}\n",
                                 needs_12 ? "the CUDA 12.9 toolkit" : "the CUDA toolkit that your driver supports",
                                 needs_12 ? "\n# (CUDA 13 cannot compile for Pascal or Volta. Keep your driver.)" : ""),
      .options =
          fmt::format(" -DGGML_CUDA=ON -DCMAKE_CUDA_COMPILER={}/bin/nvcc{}", toolkit, architectures_option(gpus))};
  // Before 550 a driver cannot read the compressed code that newer toolkits make.
  if (gpus.front().driver > 0 && gpus.front().driver < 550) {
    recipe.options += " -DGGML_CUDA_COMPRESSION_MODE=none";
  }
  // Such a system may also have g++ 15, which CUDA 12 refuses.
  if (const int64_t glibc = glibc_minor_version().value_or(0); glibc >= 41) {
    recipe.packages = " g++-14";
    recipe.preparation += mend_cuda_header(toolkit, glibc);
    recipe.options += " -DCMAKE_CUDA_HOST_COMPILER=g++-14";
  }
  return recipe;
}

bool can_have_cuda(const Gpu& gpu) {
  return gpu.is_nvidia && !gpu.predates_cuda_12() && (gpu.driver == 0 || gpu.driver >= k_least_driver_for_cuda_12);
}

Recipe recipe_for(const std::vector<Gpu>& gpus) {
  if (gpus.empty()) {
    return {};
  }
  if (std::ranges::all_of(gpus, can_have_cuda)) {
    return cuda_recipe(gpus);
  }
  const bool is_nvidia = gpus.front().is_nvidia;
  return {.packages = fmt::format(" libvulkan-dev glslc spirv-headers{}", is_nvidia ? "" : " mesa-vulkan-drivers"),
          .preparation = is_nvidia ? "# This is for Vulkan. CUDA 12 needs NVIDIA's driver 525 or later, which cannot "
                                     "drive a Kepler GPU such as a GT 710.\n"
                                   : "",
          .options = " -DGGML_VULKAN=ON"};
}

std::string steps_on_windows(const std::vector<Gpu>& gpus, const fs::path& folder) {
  Recipe recipe;
  if (!gpus.empty()) {
    recipe = std::ranges::all_of(gpus, can_have_cuda)
                 ? Recipe{.packages = ", a CUDA 12 toolkit that your driver supports",
                          .options = " -DGGML_CUDA=ON" + architectures_option(gpus)}
                 : Recipe{.packages = ", the Vulkan SDK", .options = " -DGGML_VULKAN=ON"};
  }
  return fmt::format(
      "rem Install Git, CMake{} and Visual Studio 2022 with C++, and open its Developer Command Prompt\n"
      "git clone --depth 1 --branch {} https://github.com/ggml-org/llama.cpp\n"
      "cmake -S llama.cpp -B llama.cpp\\build{}\n"
      "cmake --build llama.cpp\\build --config Release -j 4 --target llama-server\n"
      "xcopy /i /y llama.cpp\\build\\bin\\Release {}",
      recipe.packages, k_pinned_release, recipe.options, shell_word(native_text(folder / "bin")));
}

}  // namespace

std::string steps_to_get_server(const std::vector<Gpu>& gpus, const fs::path& folder) {
  if (runs_on_windows()) {
    return steps_on_windows(gpus, folder);
  }
  const Recipe recipe = recipe_for(gpus);
  const std::string place = shell_word(path_text(folder));
  // With shared libraries, which the add-on needs, found beside the program wherever that is copied.
  return fmt::format(
      "sudo apt install git cmake g++{}\n"
      "{}"
      "git clone --depth 1 --branch {} https://github.com/ggml-org/llama.cpp\n"
      "cmake -S llama.cpp -B llama.cpp/build -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON{}\n"
      "cmake --build llama.cpp/build -j 4 --target llama-server\n"
      "mkdir -p {} && cp -a llama.cpp/build/bin {}",
      recipe.packages, recipe.preparation, k_pinned_release, recipe.options, place, place);
}

}  // namespace tomeglot
