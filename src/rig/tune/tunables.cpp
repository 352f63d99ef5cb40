#include "rig/tune/tunables.hpp"

#include <array>

#include "rig/tune/sweeps.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Alternatives = std::vector<ServerOptions>;

constexpr int64_t k_usual_depth = 4;

template <typename Value>
Alternatives varied(const ServerOptions& now, Value ServerOptions::* field, const std::vector<Value>& values) {
  Alternatives alternatives;
  for (const Value& value : values) {
    alternatives.emplace_back(now).*field = value;
  }
  return alternatives;
}

/// Slots bring their own context and drafts, and keep what has been found of the rest.
Alternatives other_slots(const ServerOptions& now, const PlannedServer& planned, const ServerBuild& /*build*/) {
  const std::vector<int64_t> counts = slot_counts_up_to(k_most_slots);
  Alternatives alternatives;
  for (const ServerOptions& way : planned.ways) {
    const bool is_new =
        way.slots != now.slots && std::ranges::count(alternatives, way.slots, &ServerOptions::slots) == 0;
    if (is_new && (&way == &planned.ways.front() || std::ranges::count(counts, way.slots) > 0)) {
      alternatives.push_back(run_as(way, now));
      alternatives.back().cache_type = now.cache_type;
    }
  }
  return alternatives;
}

Alternatives other_depths(const ServerOptions& now, const PlannedServer& planned, const ServerBuild& build) {
  const auto depths =
      now.slots > 1 ? std::vector<int64_t>{0, 1, 2, 3} : std::vector<int64_t>{0, 6, 2, 4, 3, 8, 1, 5, 12};
  return planned.model.can_draft() && build.can_draft() ? varied(now, &ServerOptions::mtp_depth, depths)
                                                        : Alternatives();
}

Alternatives other_gates(const ServerOptions& now, const PlannedServer& planned, const ServerBuild& build) {
  if (now.slots > 1) {
    return {};  // a gate splits the batch
  }
  // Speculation may have lost only for want of the right gate.
  ServerOptions drafting = now;
  if (now.mtp_depth == 0) {
    if (other_depths(now, planned, build).empty()) {
      return {};
    }
    drafting.mtp_depth = k_usual_depth;
  }
  return varied<double>(drafting, &ServerOptions::mtp_gate, {0.6, 0.9, 0.0, 0.5, 0.7, 0.8, 0.3});
}

Alternatives fewer_experts_in_ram(const ServerOptions& now, const PlannedServer& planned,
                                  const ServerBuild& /*build*/) {
  const int64_t layers = now.n_cpu_moe;
  Alternatives alternatives =
      varied<int64_t>(now, &ServerOptions::n_cpu_moe, {layers - 2, layers - 1, layers - 4, layers + 1});
  std::erase_if(alternatives, [&](const ServerOptions& alternative) {
    return layers == 0 || alternative.n_cpu_moe < 0 || alternative.n_cpu_moe > planned.model.main.expert_layers();
  });
  return alternatives;
}

Alternatives other_ubatches(const ServerOptions& now, const PlannedServer& /*planned*/, const ServerBuild& /*build*/) {
  Alternatives alternatives = varied<int64_t>(now, &ServerOptions::ubatch, {1024, 2048, 512, 4096, 256});
  std::erase_if(alternatives,
                [](const ServerOptions& alternative) { return alternative.ubatch > alternative.context; });
  return alternatives;
}

/// A q4_0 cache is not tried: it costs quality, which a stopwatch does not see.
Alternatives other_caches(const ServerOptions& now, const PlannedServer& planned, const ServerBuild& /*build*/) {
  return planned.model.main.can_quantize_cache()
             ? varied<CacheType>(now, &ServerOptions::cache_type, {CacheType::f16, CacheType::q8_0})
             : Alternatives();
}

Alternatives with_and_without_addon(const ServerOptions& now, const PlannedServer& planned,
                                    const ServerBuild& /*build*/) {
  return planned.tested_addon.empty() ? Alternatives()
                                      : varied<fs::path>(now, &ServerOptions::addon, {"", planned.tested_addon});
}

constexpr std::array k_tunables{
    Tunable{"slots", [](const ServerOptions& options) { return std::to_string(options.slots); }, other_slots},
    Tunable{"mtp_depth", [](const ServerOptions& options) { return std::to_string(options.mtp_depth); }, other_depths},
    Tunable{
        "mtp_gate",
        [](const ServerOptions& options) { return fmt::format("{:g}", options.mtp_depth > 0 ? options.mtp_gate : 0); },
        other_gates, true},
    Tunable{"n_cpu_moe", [](const ServerOptions& options) { return std::to_string(options.n_cpu_moe); },
            fewer_experts_in_ram},
    Tunable{"ubatch", [](const ServerOptions& options) { return std::to_string(options.ubatch); }, other_ubatches},
    Tunable{"cache_type", [](const ServerOptions& options) { return std::string(k_cache_types[options.cache_type]); },
            other_caches},
    Tunable{"addon", [](const ServerOptions& options) { return fmt::format("{}", !options.addon.empty()); },
            with_and_without_addon},
};

}  // namespace

std::span<const Tunable> all_tunables() {
  return k_tunables;
}

std::string tuned_settings(const ServerOptions& options) {
  return join(k_tunables, " ",
              [&](const Tunable& each) { return fmt::format("{}={}", each.name, each.value(options)); });
}

int64_t slots_in(std::string_view settings) {
  return parse_number<int64_t>(split(split(settings, ' ').front(), '=').back()).value_or(1);
}

}  // namespace tomeglot
