#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tomeglot::addon {

/// The processor time of this thread, which other programs on the machine do not add to.
double thread_seconds();

/// Operations a second of one core that runs nothing but the multiplications of a CPU path: 8-bit numbers for one
/// half of the operations and 16-bit numbers for the other. Only with VNNI is the first half cheaper.
double measure_peak(std::string_view cpu_path);

/// Stands for a model's weights, which push everything else out of the processor's caches between two nodes.
class Weights {
 public:
  void read();

  /// Bytes a second of the quickest `read`.
  double bandwidth() const { return m_bandwidth; }

 private:
  std::vector<std::uint64_t> m_words = std::vector<std::uint64_t>(std::size_t{24} << 20, 1);
  double m_bandwidth = 0;
};

}  // namespace tomeglot::addon
