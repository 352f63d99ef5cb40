#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

namespace tomeglot {

/// Signed, as a budget can be overdrawn.
using Bytes = int64_t;

constexpr Bytes k_mib = Bytes{1} << 20;
constexpr Bytes k_gib = Bytes{1} << 30;

/// "680 MiB", "21.3 GiB".
inline std::string size_text(Bytes bytes) {
  const auto amount = static_cast<double>(bytes);
  return bytes < k_gib ? fmt::format("{:.0f} MiB", amount / k_mib) : fmt::format("{:.1f} GiB", amount / k_gib);
}

}  // namespace tomeglot
