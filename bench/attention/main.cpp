// Times the add-on's attention at the shapes of a book, beside that of a llama.cpp and, on the CPU, of ik_llama.cpp.

#include <dlfcn.h>

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>

#include "check/trial.hpp"
#include "hook/stopwatch.hpp"
#include "host/compatibility.hpp"
#include "race.hpp"

namespace tomeglot::addon {

namespace {

constexpr const char* k_usage =
    "usage: attention-bench LIBRARY_FOLDER CPU|CUDA [DEPTH] [--ik IK_LIBGGML.so] [--only 'PART OF A SHAPE']";

struct Options {
  std::filesystem::path libraries;
  std::string device_kind;
  int depth = 4096;
  std::filesystem::path ik;
  std::string only;
};

struct Layer {
  Shape heads;
  int window = 0;
};

/// Qwen3.6-35B-A3B, and Gemma 4's window and full layers.
constexpr Layer k_layers[] = {{{.head_size = 256, .kv_heads = 2, .group = 8}},
                              {{.head_size = 256, .kv_heads = 8, .group = 2}, 1024},
                              {{.head_size = 512, .kv_heads = 2, .group = 8}}};

/// Sequences, and the tokens of each: a micro-batch of 512, one step of decode, and one with two drafted tokens.
constexpr std::pair<int, int> k_batches[] = {{1, 512}, {4, 128}, {16, 32}, {1, 1}, {4, 1}, {16, 1}, {1, 3}};

/// llama.cpp pads the keys to this.
constexpr int k_key_padding = 256;

Options read_options(std::span<char*> words) {
  if (words.size() < 2) {
    throw std::runtime_error(k_usage);
  }
  Options options{.libraries = words[0], .device_kind = words[1]};
  for (std::size_t index = 2; index < words.size(); ++index) {
    const std::string_view word = words[index];
    if (word == "--ik" && index + 1 < words.size()) {
      options.ik = std::filesystem::absolute(words[++index]);
    } else if (word == "--only" && index + 1 < words.size()) {
      options.only = words[++index];
    } else if (std::sscanf(words[index], "%7d", &options.depth) != 1 || options.depth < 0) {
      throw std::runtime_error(k_usage);
    }
  }
  return options;
}

/// Each token sees itself and what came before it, as far back as the window if there is one.
void mask_after(Sample& sample, int cached, int window) {
  const Shape& shape = sample.shape;
  Half* row = sample.mask.data();
  for (int index = 0; index < shape.sequences * shape.tokens; ++index, row += shape.keys) {
    const int end = cached + index % shape.tokens + 1;
    std::fill_n(row, shape.keys, k_half_minus_infinity);
    std::fill(row + (window > 0 ? std::max(0, end - window) : 0), row + end, 0);
  }
}

void for_each_sample(const Options& options, const auto& measure) {
  for (auto [shape, window] : k_layers) {
    for (const auto& batch : k_batches) {
      std::tie(shape.sequences, shape.tokens) = batch;
      const int cached = window > 0 ? std::min(options.depth, window) : options.depth;
      shape.keys = divide_up(cached + shape.tokens, k_key_padding) * k_key_padding;
      if (describe(shape).find(options.only) != std::string::npos) {
        Sample sample(shape, MaskKind::causal, 1);
        mask_after(sample, cached, window);
        measure(sample);
        std::fflush(stdout);
      }
    }
  }
}

/// Repeats the work for about a second, and returns its best time.
double time_of(const auto& work) {
  const double first = best_time(1, work);
  return std::min(first, best_time(std::clamp(static_cast<int>(1 / first), 1, 200), work));
}

void bench_gpu(Device* device, const Sample& sample) {
  const auto time_stock = [&](Type cache_type) {
    Trial trial(device, sample, 1, cache_type);
    return time_of([&] { trial.run_stock(); });
  };
  const Settings settings{.cuda = CudaUse::always};
  Trial trial(device, sample, 1);
  if (const Tally& tally = trial.run_ours(settings); tally.nodes_taken() == 0) {
    throw std::runtime_error(tally.report());
  }
  const double ours = time_of([&] { trial.run_ours(settings); });
  std::printf("%-48s %8.3f ms %6.2f TFLOP/s  %5.2f x q8_0  %5.2f x f16\n", describe(sample.shape).c_str(), ours * 1e3,
              sample.operations() / ours / 1e12, time_stock(Type::q8_0) / ours, time_stock(Type::f16) / ours);
}

void bench(Device* device, const Options& options) {
  std::printf("%s, ggml %s\n", ggml().backend_dev_description(device), ggml().version());
  if (kind_of(device) != "CPU") {
    for_each_sample(options, [&](const Sample& sample) { bench_gpu(device, sample); });
    return;
  }
  if (cpu_paths().empty()) {
    throw std::runtime_error("the processor lacks AVX2");
  }
  const auto ik = options.ik.empty() ? nullptr : std::make_unique<IkLibrary>(options.ik);
  Race race(device, ik.get());
  for_each_sample(options, [&](const Sample& sample) { race.run(sample); });
}

void load_host(const std::filesystem::path& folder) {
  for (const char* file : {"libggml-base.so", "libggml.so"}) {
    if (dlopen((folder / file).c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr) {
      throw std::runtime_error(dlerror());  // NOLINT(concurrency-mt-unsafe)
    }
  }
  if (const std::string problem = find_incompatibility(Versions::any); !problem.empty()) {
    throw std::runtime_error(problem);
  }
  // Back ends that are not linked in are looked for here.
  std::filesystem::current_path(folder);
  ggml().backend_load_all();
}

}  // namespace

}  // namespace tomeglot::addon

int main(int count, char** arguments) {
  using namespace tomeglot::addon;
  try {
    const Options options = read_options({arguments + 1, arguments + count});
    load_host(options.libraries);
    for (Device* device : kernel_devices()) {
      if (kind_of(device) == options.device_kind) {
        bench(device, options);
      }
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
