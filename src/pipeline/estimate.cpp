#include "pipeline/estimate.hpp"

#include <algorithm>
#include <array>

#include "llm/tokens.hpp"

namespace tomeglot {
namespace {

/// Tokens for each token of source, and the tokens a second at which the reply is written.
struct Cost {
  Route route;
  double reads;
  double writes;
  double speed;
};

constexpr double k_reading_speed = 940;

// The reference pipeline's figures, fitted to a published log.
constexpr std::array k_classic{
    Cost{{Stage::draft, Role::translator}, 1.2, 1.1, 40},
    Cost{{Stage::review, Role::proofreader}, 2.25, 0.45, 51},
    Cost{{Stage::correct, Role::proofreader}, 1.55, 1.15, 89},
    Cost{{Stage::proofread, Role::proofreader}, 1.2, 1.15, 89},
    Cost{{Stage::summary, Role::translator}, 2.25, 0.07, 40},
};

// Assumes that a tenth of the text is corrected, and that the proofreader's edits are 0.15 of it.
constexpr std::array k_full{
    Cost{{Stage::summary, Role::proofreader}, 1.15, 0.1, 51},
    Cost{{Stage::draft, Role::translator}, 1.45, 1.1, 40},
    Cost{{Stage::review, Role::proofreader}, 2.25, 0.45, 51},
    Cost{{Stage::correct, Role::translator}, 0.35, 0.11, 40},
    Cost{{Stage::proofread, Role::proofreader}, 1.2, 0.15, 51},
};

}  // namespace

std::pair<double, double> tokens_per_source_token(Route route, const PipelineOptions& options) {
  const auto& costs = options.is_classic() ? k_classic : k_full;
  const auto* cost = std::ranges::find(costs, route, &Cost::route);
  return cost == costs.end() ? std::pair(0.0, 0.0) : std::pair(cost->reads, cost->writes);
}

Estimate estimate_cost(const Book& book, const PipelineOptions& options) {
  Estimate estimate;
  for (const Unit& unit : book.units) {
    if (!options.chapters.contains(unit.chapter)) {
      continue;
    }
    if (estimate.chapters.empty() || estimate.chapters.back().number != unit.chapter) {
      estimate.chapters.push_back({unit.chapter, book.chapters.at(unit.chapter - 1)});
    }
    if (unit.skipped.empty()) {
      const double tokens = estimate_tokens(unit.text);
      ++estimate.chapters.back().paragraphs;
      estimate.chapters.back().source_tokens += tokens;
      estimate.source_tokens += tokens;
    }
  }

  std::array<double, 2> seconds{};
  for (const Cost& cost : options.is_classic() ? k_classic : k_full) {
    if (options.runs(cost.route.stage)) {
      estimate.prompt_tokens += cost.reads * estimate.source_tokens;
      estimate.reply_tokens += cost.writes * estimate.source_tokens;
      seconds.at(static_cast<size_t>(cost.route.role)) +=
          (cost.reads / k_reading_speed + cost.writes / cost.speed) * estimate.source_tokens;
    }
  }
  estimate.time = Seconds(options.is_classic() ? seconds[0] + seconds[1] : std::max(seconds[0], seconds[1]));
  return estimate;
}

}  // namespace tomeglot
