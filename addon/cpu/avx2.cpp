#include "cpu/kernel.hpp"

namespace tomeglot::addon {

namespace {

/// Quants are widened to 16 bits. vpmaddubsw would take them as bytes, but it saturates, and the instructions that
/// avoid that cost all that it saves.
struct Avx2 {
  using Floats = float __attribute__((vector_size(32)));
  using Ints = std::int32_t __attribute__((vector_size(32)));

  static constexpr int k_tile_rows = 6;
  static constexpr int k_tile_vectors = 2;
  static constexpr int k_words = 16;
  static constexpr int k_key_offset = 0;

  /// The even bytes of each word, then the odd ones: no byte leaves its lane.
  static void prepare_keys(__m256i quants, std::int32_t* words, int stride) {
    _mm256_store_si256(reinterpret_cast<__m256i*>(words), _mm256_srai_epi16(_mm256_slli_epi16(quants, 8), 8));
    _mm256_store_si256(reinterpret_cast<__m256i*>(words + stride), _mm256_srai_epi16(quants, 8));
  }

  static void prepare_query(__m256i quants, std::int32_t* words) { prepare_keys(quants, words, 8); }

  static Ints dot(Ints sum, Ints keys, Ints query) {
    return sum +
           reinterpret_cast<Ints>(_mm256_madd_epi16(reinterpret_cast<__m256i>(keys), reinterpret_cast<__m256i>(query)));
  }

  static __m256 fold(Floats lanes, const auto& /*combine*/) { return lanes; }
};

}  // namespace

void run_avx2(const Attention& attention, const Task& task, Scratch& scratch) {
  TiledKernel<Avx2>(attention, task, scratch).run();
}

}  // namespace tomeglot::addon
