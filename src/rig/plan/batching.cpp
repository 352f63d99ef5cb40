#include "rig/plan/batching.hpp"

#include <algorithm>

#include "rig/plan/fitting.hpp"
#include "rig/plan/speed.hpp"

namespace tomeglot {
namespace {

template <typename Value>
std::vector<Value> chosen_or(const std::optional<Value>& chosen, std::vector<Value> usual) {
  return chosen ? std::vector{*chosen} : std::move(usual);
}

/// Drafts of unequal length, as a gate or n-grams make them, split a step into several passes.
bool asks_for_uneven_drafts(const ServerChoices& choices) {
  return choices.ngram.value_or(false) || (choices.mtp_gate.value_or(0) > 0 && choices.mtp_depth != 0);
}

std::vector<int64_t> slot_counts(const PlannedServer& single, const ServerRequest& request) {
  if (request.choices.slots) {
    return *request.choices.slots > 1 ? std::vector{*request.choices.slots} : std::vector<int64_t>();
  }
  if (request.is_serial || asks_for_uneven_drafts(request.choices)) {
    return {};
  }
  return single.options.gpus.empty() ? std::vector<int64_t>{2, 3, 4, 6, 8}
                                     : std::vector<int64_t>{2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24};
}

/// In a unified cache no idle slot splits a batch. But each slot has to read the others' cells too, unless attention
/// takes lists of rows, which on a GPU it does from Turing on.
std::vector<bool> layouts(const PlannedServer& single, const ServerChoices& choices, const ServerBuild& build) {
  constexpr int64_t k_turing = 75;
  const std::vector<Gpu>& gpus = single.options.gpus;
  const bool takes_rows = build.has_row_lists() && !gpus.empty() && std::ranges::all_of(gpus, [](const Gpu& gpu) {
                            return gpu.device.empty() && gpu.compute_capability >= k_turing;
                          });
  return chosen_or(choices.unified_cache, takes_rows ? std::vector{true, false} : std::vector{false});
}

class WayFinder {
 public:
  WayFinder(const PlannedServer& single, const ServerRequest& request, const ServerBuild& build, Bytes ram)
      : m_single(single), m_request(request), m_build(build), m_ram(std::max(ram, single.memory.ram.total())) {
    for (size_t gpu = 0; gpu < single.room.size(); ++gpu) {
      m_shares.push_back({single.options.gpus[gpu], single.room[gpu]});
    }
  }

  /// For each number of slots and kind of batching, with the best micro-batch.
  std::vector<ServerOptions> find() const {
    const ServerChoices& choices = m_request.choices;
    const bool can_draft = m_single.options.mtp_depth > 0 && !m_single.model.has_untrained_head();
    std::vector<ServerOptions> ways;
    for (const bool is_unified : layouts(m_single, choices, m_build)) {
      for (const int64_t depth : chosen_or(choices.mtp_depth, can_draft ? Counts{0, 1} : Counts{0})) {
        for (const int64_t slots : slot_counts(m_single, m_request)) {
          const auto way = fit({slots, depth, is_unified});
          if (!way) {
            break;
          }
          ways.push_back(*way);
        }
      }
    }
    return ways;
  }

  double cost_of(const ServerOptions& options) const {
    const ExpectedSpeed speed = expected_speed(m_single.model, options);
    return Workload::of(m_single.roles).seconds_per_token(speed.reading, speed.writing, options.slots);
  }

 private:
  using Counts = std::vector<int64_t>;

  std::optional<ServerOptions> fit(const Batching& batching) const {
    const int64_t trained = m_single.model.main.trained_context;
    ServerRequest request = m_request;
    ServerChoices& choices = request.choices;
    choices.context = choices.context.value_or(std::min(request.slot_context, trained > 0 ? trained : INT64_MAX));
    choices.mtp_depth = batching.mtp_depth;
    choices.mtp_gate = choices.mtp_gate.value_or(0);
    choices.ngram = choices.ngram.value_or(false);
    std::optional<ServerOptions> best;
    for (const int64_t ubatch :
         chosen_or(m_request.choices.ubatch, m_shares.empty() ? Counts{512} : Counts{512, 1024, 2048})) {
      choices.ubatch = ubatch;
      const PlannedServer fitted = fit_server(request, m_shares, m_build, batching).server;
      if ((choices.slots || is_sound(fitted)) && (!best || cost_of(fitted.options) < cost_of(*best))) {
        best = fitted.options;
      }
    }
    return best;
  }

  /// Slots are not worth the first weights in RAM, or any whole layer there.
  bool is_sound(const PlannedServer& fitted) const {
    const ServerOptions& single = m_single.options;
    return fitted.fits() && fitted.options.gpu_layers >= single.gpu_layers &&
           (fitted.options.n_cpu_moe == 0 || single.n_cpu_moe > 0) && fitted.memory.ram.total() <= m_ram;
  }

  const PlannedServer& m_single;
  const ServerRequest& m_request;
  const ServerBuild& m_build;
  Bytes m_ram;
  std::vector<Share> m_shares;
};

/// The memory that is free may have shrunk since, so it takes the nearest that is no larger.
const ServerOptions& as_measured(const std::vector<ServerOptions>& ways, const Batching& measured) {
  return *std::ranges::max_element(ways, {}, [&](const ServerOptions& way) {
    const bool is_alike = way.mtp_depth == measured.mtp_depth && way.unified_cache == measured.is_unified;
    return way.slots == 1 || (is_alike && way.slots <= measured.slots) ? way.slots : 0;
  });
}

}  // namespace

void choose_slots(PlannedServer& server, const ServerRequest& request, const ServerBuild& build, Bytes ram) {
  const WayFinder finder(server, request, build, ram);
  std::vector<ServerOptions> ways = finder.find();
  if (request.choices.slots.value_or(1) == 1) {
    ways.insert(ways.begin(), server.options);
  }
  std::ranges::stable_sort(ways, {}, [&](const ServerOptions& way) { return finder.cost_of(way); });
  server.is_measured = request.measured && !request.choices.slots;
  server.options = request.measured && server.is_measured ? as_measured(ways, *request.measured) : ways.front();
  server.memory = predict_memory(server.model, server.options, build);
  server.ways = std::move(ways);
}

}  // namespace tomeglot
