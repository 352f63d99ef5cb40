#pragma once

// Included ahead of the AVX-512 paths. SIMDe supplies their intrinsics, and the compiler splits their wide vectors.

#include <simde/x86/avx512/setzero.h>
// insert.h needs that one first.
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/dpwssd.h>
#include <simde/x86/avx512/insert.h>
#include <simde/x86/avx512/madd.h>
#include <simde/x86/avx512/mulhrs.h>
#include <simde/x86/avx512/permutex2var.h>

#undef _mm512_inserti32x8
#define __m512i simde__m512i
#define _mm512_castsi256_si512 simde_mm512_castsi256_si512
#define _mm512_dpbusd_epi32 simde_mm512_dpbusd_epi32
#define _mm512_dpwssd_epi32 simde_mm512_dpwssd_epi32
#define _mm512_inserti32x8 simde_mm512_inserti64x4
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define _mm512_mulhrs_epi16 simde_mm512_mulhrs_epi16
#define _mm512_permutex2var_epi16 simde_mm512_permutex2var_epi16
#define run_avx512 run_emulated_avx512
#define run_avx512_vnni run_emulated_avx512_vnni
