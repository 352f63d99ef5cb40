#pragma once

#include <fmt/core.h>

#include "util/hash.hpp"

namespace tomeglot {

/// A number that looks random, and is the same for the same text and seed in every build. The shuffles and
/// distributions of <random> differ between standard libraries.
inline uint64_t lot_of(std::string_view text, uint64_t seed) {
  const uint64_t hash = stable_hash(text, stable_hash(fmt::format("{}", seed)));
  return stable_hash(fmt::format("{}", hash)) >> 24U;  // the low bits of FNV are poorly mixed
}

}  // namespace tomeglot
