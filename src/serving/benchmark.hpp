#pragma once

#include "rig/tune/sweeps.hpp"
#include "settings/settings.hpp"

namespace tomeglot {

struct BenchJob {
  fs::path book;  ///< empty for a page of our own
  std::vector<int64_t> depths;
  int64_t runs = 3;
  bool compare_mtp = false;  ///< a server that drafts is also measured with that off
};

/// Measures the servers that the settings name, or else starts the rig's, one at a time.
std::vector<Curve> bench_rig(const BenchJob& job, const Settings& settings, Observer& observer);

}  // namespace tomeglot
