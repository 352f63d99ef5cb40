#pragma once

// As much of CUDA as the kernel uses, so that its own source runs on a CPU under the sanitizers.
//
// The threads of a block are coroutines, and each runs until it must wait. One thread thus gets a whole phase ahead of
// the next, which turns a missing barrier into a wrong result every time.

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "attention/reference.hpp"

// NOLINTBEGIN(readability-identifier-naming)
#define __device__
#define __global__
#define __shared__ static
#define __launch_bounds__(threads, blocks)

struct dim3 {
  explicit dim3(unsigned x_count = 1, unsigned y_count = 1, unsigned z_count = 1)
      : x(x_count), y(y_count), z(z_count) {}
  unsigned x, y, z;
};
struct alignas(16) int4 {
  int x, y, z, w;
};
struct alignas(16) float4 {
  float x, y, z, w;
};

inline dim3 threadIdx;
inline dim3 blockIdx;
inline dim3 gridDim;

int __syncthreads_or(int vote);
float __shfl_xor_sync(unsigned lanes, float value, int distance);

/// Runs `kernel` once for each thread of each block.
void run_on_cpu(dim3 blocks, int threads, const std::function<void()>& kernel);

using std::max;
using std::min;

inline void __syncthreads() {
  __syncthreads_or(0);
}

template <typename T>
T __ldg(const T* address) {
  return *address;
}

inline int __dp4a(int a, int b, int sum) {
  for (int shift = 0; shift < 32; shift += 8) {
    sum += static_cast<std::int8_t>(a >> shift) * static_cast<std::int8_t>(b >> shift);
  }
  return sum;
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> shift % 32);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const auto byte = static_cast<std::uint8_t>((std::uint64_t{high} << 32 | low) >> 8 * (selector >> 4 * i & 7));
    result |= unsigned{byte} << 8 * i;
  }
  return result;
}

inline float __int_as_float(int bits) {
  return std::bit_cast<float>(bits);
}

inline int __float2int_rn(float value) {
  return static_cast<int>(std::nearbyint(value));
}

constexpr auto __half2float = tomeglot::addon::to_float;
constexpr auto __float2half = tomeglot::addon::to_half;
constexpr auto __ushort_as_half = std::identity();
// NOLINTEND(readability-identifier-naming)
