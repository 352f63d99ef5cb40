#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "rig/supervise/watchdog.hpp"
#include "rig/tune/tuner.hpp"

namespace tomeglot {
namespace {

using Speed = double (*)(const ServerOptions&);

/// A simulated server. Each passage has a pace of its own, and each run 5% of noise on top.
Tuning tune_simulated(Speed speed, unsigned seed, bool heeds_gate = true) {
  PlannedServer server;
  server.model.head.emplace();
  server.options = {.ubatch = 2048, .mtp_depth = 2, .mtp_gate = 0.8};
  std::mt19937 random(seed);
  std::normal_distribution noise(1.0, 0.05);
  std::map<std::string, std::vector<Timing>> made;

  Experiment experiment{.workload = {.writes = 1}};
  experiment.alternatives = [&](const Tunable& tunable, const ServerOptions& now) {
    return tunable.alternatives(now, server, {});
  };
  experiment.runs = [&](const ServerOptions& options, size_t count) {
    std::vector<Timing>& runs = made[tuned_settings(options)];
    while (runs.size() < count) {
      const auto pace = static_cast<double>(1 + runs.size() % 3);
      runs.push_back({.read = 1,
                      .read_seconds = 1,
                      .written = 100,
                      .write_seconds = pace / speed(options) / noise(random),
                      .drafted = options.mtp_depth * std::lround(100 - 90 * options.mtp_gate * heeds_gate)});
    }
    return std::vector(runs.begin(), runs.begin() + static_cast<ptrdiff_t>(count));
  };
  return tune(server.options, experiment);
}

/// At most 1: at depth 6, gate 0.6, a micro-batch of 1024 and an f16 cache.
double hill(const ServerOptions& options) {
  const auto depth = static_cast<double>(options.mtp_depth);
  const double drafting = depth == 0 ? 0.7 : 1 - 0.04 * std::abs(depth - 6) - 0.3 * std::abs(options.mtp_gate - 0.6);
  return drafting * (1 - 0.04 * std::abs(std::log2(static_cast<double>(options.ubatch) / 1024))) *
         (options.cache_type == CacheType::f16 ? 1 : 0.96);
}

TEST(Tuner, EndsWithinThreePercentOfTheBest) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    EXPECT_GE(hill(tune_simulated(hill, seed).best), 0.97 - 1e-9) << "seed " << seed;
  }
}

TEST(Tuner, SeldomTakesNoiseForAGain) {
  int misled = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    misled += tune_simulated([](const ServerOptions&) { return 1.0; }, seed).changes.empty() ? 0 : 1;
  }
  EXPECT_LE(misled, 2);
}

TEST(Tuner, TurnsOffSpeculationThatDoesNotPay) {
  const Speed speed = [](const ServerOptions& options) { return options.mtp_depth == 0 ? 1 : 0.9; };
  EXPECT_EQ(tune_simulated(speed, 1).best.mtp_depth, 0);
}

TEST(Tuner, LeavesAGateThatTheBuildIgnores) {
  const Tuning tuning = tune_simulated(hill, 1, false);
  EXPECT_EQ(tuning.ignored_tunables, std::set<std::string_view>{"mtp_gate"});
  EXPECT_EQ(tuning.best.mtp_gate, 0.8);
}

struct Spells {
  int count;
  double speed;
  double depth = 4000;
  double batches = 300;
};

bool calls_for_restart(std::initializer_list<Spells> history) {
  Watchdog watchdog(Seconds(600), {});
  ServerMetrics metrics;
  for (const auto& [count, speed, depth, batches] : history) {
    for (int spell = 0; spell < count; ++spell) {
      metrics = {true, metrics.batches + batches, metrics.tokens_written + 600, metrics.seconds_writing + 600 / speed,
                 depth};
      if (watchdog.look({}, metrics)) {
        return true;
      }
    }
  }
  return false;
}

TEST(Watchdog, RestartsOnlyForASlowDownThatLasts) {
  EXPECT_TRUE(calls_for_restart({{10, 40}, {5, 15}}));
  EXPECT_FALSE(calls_for_restart({{10, 40}, {4, 15}, {1, 40}, {4, 15}}));
  EXPECT_FALSE(calls_for_restart({{10, 89}, {50, 51}}));
  EXPECT_FALSE(calls_for_restart({{10, 60}, {50, 20, 190'000}}));
  EXPECT_FALSE(calls_for_restart({{10, 400, 4000, 20}, {50, 40}}));  // n-gram drafts set no standard
}

TEST(Watchdog, TakesAFullerBatchForNoSlowDown) {
  const auto restarts = [](double busy_later, double speed_later) {
    Watchdog watchdog(Seconds(600), {}, 16);
    ServerMetrics metrics{.busy = true, .deepest_context = 4000};
    bool does = false;
    for (int spell = 0; spell < 20; ++spell) {
      metrics.tokens_written += 20'000;
      metrics.batches += 20'000 / (spell < 10 ? 4 : busy_later);
      metrics.seconds_writing += 20'000 / (spell < 10 ? 25 : speed_later);
      does = does || watchdog.look({}, metrics);
    }
    return does;
  };
  EXPECT_FALSE(restarts(16, 8));
  EXPECT_FALSE(restarts(1, 45));
  EXPECT_TRUE(restarts(4, 8));
}

TEST(Watchdog, TellsAnIdleServerFromAStuckOne) {
  const Clock::time_point later{std::chrono::hours(1)};
  for (const bool busy : {false, true}) {
    Watchdog watchdog(Seconds(600), {});
    EXPECT_FALSE(watchdog.look({}, ServerMetrics{.busy = busy, .batches = 7}));
    EXPECT_EQ(watchdog.look(later, ServerMetrics{.busy = busy, .batches = 7}).has_value(), busy);
  }
  EXPECT_TRUE(Watchdog(Seconds(600), {}).look(later, std::nullopt));
}

}  // namespace
}  // namespace tomeglot
