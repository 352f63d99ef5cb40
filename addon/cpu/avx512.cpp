#include "cpu/avx512.hpp"

#include "cpu/kernel.hpp"

namespace tomeglot::addon {

namespace {

struct Avx512 : Avx512Vectors<Avx512> {
  static constexpr bool k_multiplies_bytes = false;

  static Ints dot_shorts(Ints sum, Ints a, Ints b) {
    return sum + reinterpret_cast<Ints>(_mm512_madd_epi16(raw(a), raw(b)));
  }
};

}  // namespace

void run_avx512(const Attention& attention, const Task& task, Scratch& scratch) {
  TiledKernel<Avx512>(attention, task, scratch).run();
}

}  // namespace tomeglot::addon
