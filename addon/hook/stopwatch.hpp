#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

namespace tomeglot::addon {

/// The seconds of the quickest run, which is the one that loading code and other programs disturbed least.
template <typename Work>
double best_time(int runs, const Work& work) {
  double best = INFINITY;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace tomeglot::addon
