#pragma once

#include <functional>
#include <set>

#include "rig/plan/speed.hpp"
#include "rig/supervise/meter.hpp"
#include "rig/tune/tunables.hpp"

namespace tomeglot {

/// Thrown by an `Experiment` to end the search where it stands.
struct OutOfTime {};

/// What the search may try, and how it measures that.
struct Experiment {
  /// The first `count` warm runs of these options, or none if they do not work. Run N is the same passage and seed
  /// whatever the options, and asking for it again gives the same figures.
  std::function<std::vector<Timing>(const ServerOptions& options, size_t count)> runs;
  std::function<std::vector<ServerOptions>(const Tunable& tunable, const ServerOptions& now)> alternatives;
  Workload workload;
};

struct Tuning {
  struct Change {
    std::string from;
    std::string to;
    double gain;    ///< 0.05 is 5% faster
    double margin;  ///< what noise could account for
    size_t runs;
  };

  ServerOptions best;
  std::vector<Change> changes;
  std::set<std::string_view> ignored_tunables;
  bool finished = false;  ///< if not, more time might find more
};

/// Changes one setting at a time. Each alternative runs the same passages as the best so far, and drops out once it is
/// surely not 1% faster. It takes over if its speedup is beyond the noise, and still is with as many runs again. Each
/// round doubles the runs of those that are left, so large gains come first and close calls get what time remains.
///
/// The search is a function of the runs. To resume it, start it again with an experiment that remembers them.
Tuning tune(const ServerOptions& start, const Experiment& experiment);

}  // namespace tomeglot
