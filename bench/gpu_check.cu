// Checks the CUDA kernel against the reference on every GPU, then times it.
//
// The baseline is the GPU's measured peak in f32 multiply-adds. No kernel that works in f32, as llama.cpp's does on
// Pascal, can pass it.

#include <algorithm>
#include <cstdio>
#include <vector>

#include "attention/sample.hpp"
#include "cuda/runtime.cuh"
#include "hook/stopwatch.hpp"

namespace tomeglot::addon {

namespace {

constexpr double k_most_error = 1e-4;
constexpr unsigned k_ragged_samples = 120;

/// A sample copied to the GPU.
class OnGpu {
 public:
  explicit OnGpu(Sample& sample) : m_sample(sample), m_attention(sample.attention(m_output)) {
    upload(m_attention.queries, sample.queries);
    upload(m_attention.keys, sample.keys);
    upload(m_attention.values, sample.values);
    upload(m_attention.mask, sample.mask);
    upload(m_attention.output, m_output);
    if (!sample.cells.empty()) {
      upload(m_attention.cells, sample.cells);
    }
    check(cudaDeviceSynchronize());
    m_gpu = open_gpu(m_attention.output.data);
  }

  void run() { m_gpu->attend(m_attention); }

  /// Against the reference, on every `row_step`th row.
  double error(int row_step) {
    check(cudaMemcpy(m_output.data(), m_attention.output.data, m_output.size() * sizeof(float), cudaMemcpyDefault));
    std::vector<float> expected;
    const Attention plain = m_sample.attention(expected);
    const Shape& shape = plain.shape;
    std::vector<float> checked_output;
    std::vector<float> checked_expected;
    for (int index = 0; index < shape.sequences * shape.kv_heads * shape.rows(); index += row_step) {
      const int row = index % shape.rows();
      const int kv_head = index / shape.rows() % shape.kv_heads;
      const int sequence = index / shape.rows() / shape.kv_heads;
      attend_plainly(plain, sequence, kv_head, row, Queries::rounded);
      const auto first = plain.output_row(sequence, kv_head, row) - expected.data();
      std::copy_n(&m_output[first], shape.head_size, std::back_inserter(checked_output));
      std::copy_n(&expected[first], shape.head_size, std::back_inserter(checked_expected));
    }
    return relative_error(checked_output, checked_expected);
  }

 private:
  template <typename T, typename Element>
  void upload(Rows<T>& rows, const std::vector<Element>& elements) {
    const std::size_t size = elements.size() * sizeof(Element);
    rows.data = m_memory.emplace_back(allocate<std::byte>(size)).get();
    check(rows.data != nullptr ? cudaMemcpy(rows.data, elements.data(), size, cudaMemcpyDefault)
                               : cudaErrorMemoryAllocation);
  }

  Sample& m_sample;
  std::vector<float> m_output;
  Attention m_attention;
  std::vector<DeviceMemory<std::byte>> m_memory;
  std::unique_ptr<Gpu> m_gpu;
};

constexpr int k_peak_steps = 4096;
constexpr int k_peak_chains = 16;

__global__ void multiply_and_add(float factor, float* result) {
  float sums[k_peak_chains];
  for (int i = 0; i < k_peak_chains; ++i) {
    sums[i] = static_cast<float>(threadIdx.x + i);
  }
#pragma unroll 16
  for (int step = 0; step < k_peak_steps; ++step) {
    for (float& sum : sums) {
      sum = fmaf(sum, factor, 1);
    }
  }
  for (const float sum : sums) {
    if (sum < 0) {
      *result = sum;
    }
  }
}

double measure_f32_peak(const cudaDeviceProp& gpu) {
  const int blocks = 64 * gpu.multiProcessorCount;
  return 2.0 * k_peak_steps * k_peak_chains * 256 * blocks / best_time(20, [&] {
           multiply_and_add<<<blocks, 256>>>(0.5F, nullptr);
           check(cudaDeviceSynchronize());
         });
}

bool check_ragged_samples() {
  double worst = 0;
  for (unsigned seed = 0; seed < k_ragged_samples; ++seed) {
    Sample sample = ragged_sample(seed);
    if (seed % 5 == 0) {
      sample.share_cache(seed);
    }
    OnGpu on_gpu(sample);
    on_gpu.run();
    const double error = on_gpu.error(1);
    if (error > k_most_error) {
      std::printf("WRONG by %.1e: seed %u, %s\n", error, seed, describe(sample.shape).c_str());
    }
    worst = std::max(worst, error);
  }
  std::printf("%u random shapes and masks: at most %.1e from the reference\n", k_ragged_samples, worst);
  return worst <= k_most_error;
}

bool check_and_time(Sample sample, double peak) {
  OnGpu on_gpu(sample);
  const double seconds = best_time(10, [&] { on_gpu.run(); });
  const double error = on_gpu.error(sample.shape.tokens > 3 ? 509 : 5);
  const double speed = sample.operations() / seconds;
  std::printf("%-48s %-7s error %.1e %8.3f ms %6.2f TFLOP/s %4.0f%% of the f32 peak\n", describe(sample.shape).c_str(),
              sample.cells.empty() ? "" : "unified", error, seconds * 1e3, speed / 1e12, 100 * speed / peak);
  return error <= k_most_error;
}

bool check_long_contexts(double peak) {
  bool is_right = true;
  for (const int head_size : {64, 128, 256, 512}) {
    for (const int tokens : {512, 3, 1}) {
      const Shape shape{head_size, /*kv_heads=*/2, /*group=*/8, tokens, /*keys=*/32768};
      is_right &= check_and_time({shape, MaskKind::causal, 1}, peak);
    }
  }
  return is_right;
}

/// A step of decode on the heads of Qwen3.6 and of Gemma 4's window, with a cache for each sequence and with one for
/// all.
bool check_book_shapes(double peak) {
  bool is_right = true;
  for (const int sequences : {1, 4, 16}) {
    for (Sample sample :
         {Sample({256, /*kv_heads=*/2, /*group=*/8, 1, /*keys=*/4096, sequences}, MaskKind::causal, 1),
          Sample({256, /*kv_heads=*/8, /*group=*/2, 1, /*keys=*/1536, sequences}, MaskKind::window, 1)}) {
      is_right &= check_and_time(sample, peak);
      sample.share_cache(1);
      is_right &= check_and_time(sample, peak);
    }
  }
  return is_right;
}

bool check_gpus() {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  bool is_right = true;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp gpu;
    check(cudaSetDevice(device));
    check(cudaGetDeviceProperties(&gpu, device));
    const double peak = measure_f32_peak(gpu);
    std::printf("%s, sm_%d%d, f32 peak %.1f TFLOP/s\n", gpu.name, gpu.major, gpu.minor, peak / 1e12);
    is_right &= check_ragged_samples();
    is_right &= check_book_shapes(peak);
    is_right &= check_long_contexts(peak);
  }
  return is_right;
}

}  // namespace

}  // namespace tomeglot::addon

int main() {
  try {
    const bool is_right = tomeglot::addon::check_gpus();
    std::puts(is_right ? "PASSED" : "FAILED");
    return is_right ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "The GPU checks could not run. %s\n", error.what());
    return 1;
  }
}
