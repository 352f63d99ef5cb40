#pragma once

#include "rig/plan/plan.hpp"

namespace tomeglot {

/// In tokens a second, for prompts of a few thousand tokens.
struct ExpectedSpeed {
  double reading = 0;
  double writing = 0;      ///< by all its slots together
  bool knows_gpus = true;  ///< if not, a modest one stands in for each that is unknown
};

/// A rough figure from the bytes that each step has to read, and how fast the memory that holds them is. The constants
/// are fitted to speeds that owners of a P40, a 3060 and a 3090 have published.
ExpectedSpeed expected_speed(const ModelFiles& model, const ServerOptions& options);

/// The tokens that a server reads and writes for each token of a book.
struct Workload {
  double reads = 0;
  double writes = 0;

  /// In every stage.
  static Workload of(ServedRoles roles);

  /// The more slots, the longer each request takes, and so the start and the end of a book, when many of them are idle.
  double seconds_per_token(double reading, double writing, int64_t slots) const;
};

}  // namespace tomeglot
