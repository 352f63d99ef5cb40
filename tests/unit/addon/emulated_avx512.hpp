#pragma once

// Included ahead of the AVX-512 path. SIMDe supplies its one intrinsic, and the compiler splits its wide vectors.

#include <simde/x86/avx512/dpbusd.h>

#define __m512i simde__m512i
#define _mm512_dpbusd_epi32 simde_mm512_dpbusd_epi32
#define run_avx512_vnni run_emulated_avx512_vnni
