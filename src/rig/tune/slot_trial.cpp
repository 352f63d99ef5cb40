#include "rig/tune/slot_trial.hpp"

#include <algorithm>

#include "rig/plan/speed.hpp"
#include "rig/supervise/supervisor.hpp"
#include "rig/tune/sweeps.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

bool batches_alike(const ServerOptions& first, const ServerOptions& second) {
  return first.slots > 1 && second.slots > 1 && first.mtp_depth == second.mtp_depth &&
         first.unified_cache == second.unified_cache;
}

/// One slot, and the likeliest of each of two kinds. A start takes a while, and also shows the speed of fewer slots.
std::vector<ServerOptions> launches_for(const PlannedServer& server) {
  constexpr size_t k_most_launches = 3;
  std::vector<ServerOptions> launches{*std::ranges::min_element(server.ways, {}, &ServerOptions::slots)};
  for (const ServerOptions& way : server.ways) {
    const auto is_alike = [&](const ServerOptions& launch) { return batches_alike(launch, way); };
    if (way.slots > 1 && launches.size() < k_most_launches && std::ranges::none_of(launches, is_alike)) {
      launches.push_back(way);
    }
  }
  return launches;
}

class SlotTrial {
 public:
  SlotTrial(const PlannedServer& server, const LaunchContext& context, const Notice& notice)
      : m_server(server), m_context(context), m_notice(notice), m_launches(launches_for(server)) {
    m_sweep.sampling = server.options.sampling;
  }

  std::optional<Batching> run() {
    for (const ServerOptions& launch : m_launches) {
      if (const auto timed = time(launch); !timed) {
        m_notice(fmt::format("With {} it could not be timed: {}", describe(launch.batching()), timed.error()));
        if (!m_best) {
          break;
        }
      }
    }
    return m_best ? std::optional(m_best->batching) : std::nullopt;
  }

 private:
  struct Result {
    Batching batching;
    double seconds_per_token;
  };

  tl::expected<void, std::string> time(const ServerOptions& launch) {
    PlannedServer server = m_server;
    server.options = run_as(launch, m_server.options);
    server.options.ngram = false;  // the prompts repeat one page, and would be copied
    std::optional<Supervisor> supervisor;
    try {
      supervisor.emplace(server, m_context, m_notice);
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& error) {
      return tl::unexpected(error.what());
    }
    const ServerOptions& options = server.options;
    const Meter meter(endpoint_of(options), m_context.patience, m_cancellation);
    std::optional<double> reading;  // the same for any number of slots, so that its noise does not choose among them
    const auto done = choose_depth(meter, options.context).and_then([&] {
      return sweep_slots(meter, counts_for(options), m_depth, m_sweep, [&](const SlotPoint& point) {
        reading = reading.value_or(point.total.prefill());
        take({point.slots, options.mtp_depth, options.unified_cache}, *reading, point.total.decode());
      });
    });
    m_cancellation.throw_if_cancelled();
    return done.map_error([](const Failure& failure) { return failure.message; });
  }

  Attempt<void> choose_depth(const Meter& meter, int64_t context) {
    if (m_depth > 0) {
      return {};
    }
    const auto slots = std::ranges::max(transformed(m_launches, &ServerOptions::slots));
    const int64_t least_context = std::min(context, std::ranges::min(transformed(m_launches, &ServerOptions::context)));
    return affordable_depth(meter, slots, least_context, m_sweep).map([&](int64_t depth) { m_depth = depth; });
  }

  static std::vector<int64_t> counts_for(const ServerOptions& options) {
    std::vector<int64_t> counts = slot_counts_up_to(options.slots);
    std::erase_if(counts, [&](int64_t count) { return count == 1 && options.slots > 1; });
    return counts;
  }

  /// More slots have to win by more than a short run's noise.
  void take(const Batching& batching, double reading, double writing) {
    constexpr double k_margin = 1.04;
    const double seconds = Workload::of(m_server.roles).seconds_per_token(reading, writing, batching.slots);
    m_notice(fmt::format("With {} it writes {:.1f} tokens a second", describe(batching), writing));
    if (!m_best || seconds * (batching.slots > m_best->batching.slots ? k_margin : 1) < m_best->seconds_per_token) {
      m_best = {batching, seconds};
    }
  }

  const PlannedServer& m_server;
  const LaunchContext& m_context;
  const Notice& m_notice;
  std::vector<ServerOptions> m_launches;
  SweepOptions m_sweep;
  int64_t m_depth = 0;  ///< the same for all
  std::optional<Result> m_best;
  Cancellation m_cancellation;
};

}  // namespace

std::optional<Batching> find_fastest_batching(const PlannedServer& server, const LaunchContext& context,
                                              const Notice& notice) {
  notice(fmt::format(
      "Timing how many requests at once suit the {}. That takes a few minutes, once for each model and machine",
      server.name()));
  const std::optional<Batching> best = SlotTrial(server, context, notice).run();
  if (best) {
    notice(fmt::format("The {} does best with {}", server.name(), describe(*best)));
  }
  return best;
}

std::optional<Batching> read_batching(const fs::path& file) {
  const Json json = parse_json(fs::is_regular_file(file) ? read_file(file, k_mebibyte) : "");
  const Batching batching{integer_of(member(json, "slots")), integer_of(member(json, "mtp_depth")),
                          member(json, "unified_cache") == true};
  return batching.slots > 0 ? std::optional(batching) : std::nullopt;
}

void save_batching(const Batching& batching, const fs::path& file) {
  fs::create_directories(file.parent_path());
  const Json json = {
      {"slots", batching.slots}, {"mtp_depth", batching.mtp_depth}, {"unified_cache", batching.is_unified}};
  write_file_atomically(file, to_text(json) + "\n");
}

}  // namespace tomeglot
