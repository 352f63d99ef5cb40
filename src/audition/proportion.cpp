#include "audition/proportion.hpp"

#include <algorithm>
#include <cmath>

namespace tomeglot {

Margin Proportion::margin() const {
  constexpr double k_z = 1.959964;
  if (total == 0) {
    return {0, 0, 1};
  }
  const auto size = static_cast<double>(total);
  const double share = static_cast<double>(count) / size;
  const double pull = k_z * k_z / size;
  const double centre = (share + pull / 2) / (1 + pull);
  const double reach = k_z * std::sqrt((share * (1 - share) + pull / 4) / size) / (1 + pull);
  return {share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

Margin difference_between(const Margin& first, const Margin& second) {
  const double value = first.value - second.value;
  return {value, value - std::hypot(first.value - first.low, second.high - second.value),
          value + std::hypot(first.high - first.value, second.value - second.low)};
}

}  // namespace tomeglot
