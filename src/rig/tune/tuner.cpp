#include "rig/tune/tuner.hpp"

#include <algorithm>
#include <cmath>

namespace tomeglot {
namespace {

constexpr size_t k_fewest_runs = 4;
constexpr size_t k_most_runs = 256;
constexpr size_t k_likeliest_alternatives = 2;
constexpr double k_least_gain = 0.01;

/// An alternative's speedup, as the mean logarithm of its speed over the other's on the same passages.
struct Speedup {
  double mean;
  double error;
  bool has_fewer_slots;  ///< then a tie will do, as fewer strands make a more consistent book

  double margin() const { return 3 * error; }
  bool is_sure() const { return has_fewer_slots ? mean >= margin() : mean > std::max(margin(), k_least_gain); }
  bool is_hopeless() const { return mean + 2 * error < (has_fewer_slots ? 0 : k_least_gain); }
};

class Search {
 public:
  Search(const ServerOptions& start, const Experiment& experiment) : m_experiment(experiment), m_result{start} {}

  Tuning run() {
    try {
      runs_of_best(k_fewest_runs);
      run_round(k_fewest_runs, k_likeliest_alternatives);  // so that even a short search gets to every setting
      for (size_t runs = k_fewest_runs; runs <= k_most_runs; runs *= 2) {
        run_round(runs, SIZE_MAX);
      }
      m_result.finished = true;
    } catch (const OutOfTime&) {
      m_result.finished = false;
    }
    return m_result;
  }

 private:
  void run_round(size_t most_runs, size_t most_alternatives) {
    for (const Tunable& tunable : all_tunables()) {
      std::vector<ServerOptions> alternatives = m_experiment.alternatives(tunable, m_result.best);
      if (tunable.acts_on_drafts && !m_result.ignored_tunables.contains(tunable.name) && alternatives.size() > 1 &&
          drafts_alike(alternatives[0], alternatives[1])) {
        m_result.ignored_tunables.insert(tunable.name);
      }
      std::erase_if(alternatives, [&](const ServerOptions& alternative) {
        return m_result.ignored_tunables.contains(tunable.name) ||
               tuned_settings(alternative) == tuned_settings(m_result.best);
      });
      alternatives.resize(std::min(alternatives.size(), most_alternatives));
      for (const ServerOptions& alternative : alternatives) {
        compare(alternative, most_runs);
      }
    }
  }

  void compare(const ServerOptions& alternative, size_t most_runs) {
    for (size_t runs = k_fewest_runs; runs <= most_runs; runs *= 2) {
      const auto speedup = speedup_of(alternative, runs);
      if (!speedup || speedup->is_hopeless()) {
        return;
      }
      if (const auto again = speedup->is_sure() ? speedup_of(alternative, 2 * runs) : std::nullopt;
          again && again->is_sure()) {
        m_result.changes.push_back({tuned_settings(m_result.best), tuned_settings(alternative), std::expm1(again->mean),
                                    again->margin(), 2 * runs});
        m_result.best = alternative;
        return;
      }
    }
  }

  std::vector<Timing> runs_of_best(size_t count) const {
    std::vector<Timing> runs = m_experiment.runs(m_result.best, count);
    if (runs.empty()) {
      throw Error("llama-server does not work with {}, so nothing can be compared with it",
                  tuned_settings(m_result.best));
    }
    return runs;
  }

  double cost_of(const Timing& run, const ServerOptions& options) const {
    return m_experiment.workload.seconds_per_token(run.prefill(), run.decode(), options.slots);
  }

  /// Nothing if the alternative does not work.
  std::optional<Speedup> speedup_of(const ServerOptions& alternative, size_t runs) const {
    const std::vector<Timing> its_runs = m_experiment.runs(alternative, runs);
    if (its_runs.empty()) {
      return std::nullopt;
    }
    const std::vector<Timing> best_runs = runs_of_best(runs);
    double sum = 0;
    double squares = 0;
    for (size_t run = 0; run < runs; ++run) {
      const double speedup = std::log(cost_of(best_runs[run], m_result.best) / cost_of(its_runs[run], alternative));
      sum += speedup;
      squares += speedup * speedup;
    }
    const auto count = static_cast<double>(runs);
    const double variance = std::max(squares - sum * sum / count, 0.0) / (count - 1);
    const double for_few_runs = 1 + 3 / (count - 1);  // close to Student's t over the normal, at these margins
    return Speedup{sum / count, std::sqrt(variance / count) * for_few_runs, alternative.slots < m_result.best.slots};
  }

  bool drafts_alike(const ServerOptions& first, const ServerOptions& second) const {
    return std::ranges::equal(m_experiment.runs(first, k_fewest_runs), m_experiment.runs(second, k_fewest_runs),
                              [](const Timing& a, const Timing& b) {
                                return a.drafted > 0 && a.drafted == b.drafted && a.accepted == b.accepted;
                              });
  }

  const Experiment& m_experiment;
  Tuning m_result;
};

}  // namespace

Tuning tune(const ServerOptions& start, const Experiment& experiment) {
  return Search(start, experiment).run();
}

}  // namespace tomeglot
