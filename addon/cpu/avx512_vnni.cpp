#include "cpu/avx512.hpp"
#include "cpu/kernel.hpp"

namespace tomeglot::addon {

namespace {

struct Avx512Vnni : Avx512Vectors<Avx512Vnni> {
  static constexpr bool k_multiplies_bytes = true;

  static Ints dot_bytes(Ints sum, Ints keys, Ints query) {
    return reinterpret_cast<Ints>(_mm512_dpbusd_epi32(raw(sum), raw(keys), raw(query)));
  }

  static Ints dot_shorts(Ints sum, Ints a, Ints b) {
    return reinterpret_cast<Ints>(_mm512_dpwssd_epi32(raw(sum), raw(a), raw(b)));
  }
};

}  // namespace

void run_avx512_vnni(const Attention& attention, const Task& task, Scratch& scratch) {
  TiledKernel<Avx512Vnni>(attention, task, scratch).run();
}

}  // namespace tomeglot::addon
