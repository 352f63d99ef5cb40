#include "cpu/kernel.hpp"

namespace tomeglot::addon {

namespace {

/// vpdpbusd multiplies unsigned bytes by signed ones, so the keys are raised by 128.
struct Avx512Vnni {
  using Floats = float __attribute__((vector_size(64)));
  using Ints = std::int32_t __attribute__((vector_size(64)));

  static constexpr int k_tile_rows = 6;
  static constexpr int k_tile_vectors = 4;
  static constexpr int k_words = 8;
  static constexpr int k_key_offset = 128;

  static void prepare_keys(__m256i quants, std::int32_t* words, int /*stride*/) {
    _mm256_store_si256(reinterpret_cast<__m256i*>(words), quants ^ _mm256_set1_epi8(-128));
  }

  static void prepare_query(__m256i quants, std::int32_t* words) {
    _mm256_store_si256(reinterpret_cast<__m256i*>(words), quants);
  }

  static Ints dot(Ints sum, Ints keys, Ints query) {
    return reinterpret_cast<Ints>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sum), reinterpret_cast<__m512i>(keys),
                                                      reinterpret_cast<__m512i>(query)));
  }

  static __m256 fold(Floats lanes, const auto& combine) {
    return combine(__builtin_shufflevector(lanes, lanes, 0, 1, 2, 3, 4, 5, 6, 7),
                   __builtin_shufflevector(lanes, lanes, 8, 9, 10, 11, 12, 13, 14, 15));
  }
};

}  // namespace

void run_avx512_vnni(const Attention& attention, const Task& task, Scratch& scratch) {
  TiledKernel<Avx512Vnni>(attention, task, scratch).run();
}

}  // namespace tomeglot::addon
