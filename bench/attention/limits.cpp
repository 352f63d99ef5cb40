#include "limits.hpp"

#include <algorithm>
#include <ctime>

namespace tomeglot::addon {

namespace {

constexpr int k_steps = 500'000;

// Each step has twelve multiplications that do not wait for each other, and returns the operations that it counts for.
// The steps use only registers below 16, which every call may change.

int step_avx2() {
  asm volatile(
      ".irp r,0,1,2,3,4,5,6,7,8,9,10,11\n vpmaddwd %ymm14,%ymm15,%ymm13\n vpaddd %ymm13,%ymm\\r,%ymm\\r\n.endr");
  return 12 * 32;
}

int step_avx512() {
  asm volatile(
      ".irp r,0,1,2,3,4,5,6,7,8,9,10,11\n vpmaddwd %zmm14,%zmm15,%zmm13\n vpaddd %zmm13,%zmm\\r,%zmm\\r\n.endr");
  return 12 * 64;
}

int step_avx512_vnni() {
  asm volatile(
      ".irp r,0,1,2,3\n vpdpbusd %zmm14,%zmm15,%zmm\\r\n.endr\n"
      ".irp r,4,5,6,7,8,9,10,11\n vpdpwssd %zmm14,%zmm15,%zmm\\r\n.endr");
  return 4 * 128 + 8 * 64;
}

template <int (*Step)()>
[[gnu::noinline]] long repeat() {
  long operations = 0;
  for (int step = 0; step < k_steps; ++step) {
    operations += Step();
  }
  asm volatile("vzeroupper");
  return operations;
}

}  // namespace

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double measure_peak(std::string_view cpu_path) {
  const auto run = cpu_path == "avx2"     ? repeat<step_avx2>
                   : cpu_path == "avx512" ? repeat<step_avx512>
                                          : repeat<step_avx512_vnni>;
  double peak = 0;
  for (int round = 0; round < 50; ++round) {
    const double start = thread_seconds();
    const long operations = run();
    peak = std::max(peak, static_cast<double>(operations) / (thread_seconds() - start));
  }
  return peak;
}

void Weights::read() {
  // One core gets more from several streams than from one. A word of each cache line brings in all of it.
  constexpr std::size_t k_streams = 4;
  constexpr std::size_t k_line_words = 8;
  const std::size_t length = m_words.size() / k_streams;
  const volatile std::uint64_t* words = m_words.data();
  const double start = thread_seconds();
  for (std::size_t word = 0; word < length; word += k_line_words) {
    for (std::size_t stream = 0; stream < k_streams; ++stream) {
      [[maybe_unused]] const std::uint64_t value = words[stream * length + word];
    }
  }
  m_bandwidth = std::max(m_bandwidth, static_cast<double>(m_words.size() * sizeof *words) / (thread_seconds() - start));
}

}  // namespace tomeglot::addon
