#include "cpu/kernel.hpp"

namespace tomeglot::addon {

namespace {

struct Avx2 {
  using Floats = float __attribute__((vector_size(32)));
  using Ints = std::int32_t __attribute__((vector_size(32)));
  using Shorts = std::int16_t __attribute__((vector_size(32)));

  static constexpr int k_tile_rows = 6;
  static constexpr int k_tile_vectors = 2;
  static constexpr bool k_multiplies_bytes = false;

  static __m256 fold(Floats lanes, const auto& /*combine*/) { return lanes; }

  static Ints join(const Block* const* rows, int block) { return reinterpret_cast<Ints>(load_quants(rows[0][block])); }

  static Shorts pair_up(const std::int8_t* first, const std::int8_t* second) {
    const auto spread = [](const std::int8_t* quants) {
      return _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(quants)));
    };
    return reinterpret_cast<Shorts>(spread(first) | _mm256_slli_epi32(spread(second), 16));
  }

  static Ints scale(Shorts shorts, Ints ratios) {
    return reinterpret_cast<Ints>(
        _mm256_mulhrs_epi16(reinterpret_cast<__m256i>(shorts), reinterpret_cast<__m256i>(ratios)));
  }

  static Ints dot_shorts(Ints sum, Ints a, Ints b) {
    return sum + reinterpret_cast<Ints>(_mm256_madd_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }
};

}  // namespace

void run_avx2(const Attention& attention, const Task& task, Scratch& scratch) {
  TiledKernel<Avx2>(attention, task, scratch).run();
}

}  // namespace tomeglot::addon
