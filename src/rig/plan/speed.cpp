#include "rig/plan/speed.hpp"

#include <cmath>

#include "rig/machine/known_gpus.hpp"

namespace tomeglot {
namespace {

// Sizes are in GB and times in seconds.
constexpr double k_ram_bandwidth = 30;
constexpr double k_unknown_gpu_bandwidth = 300;
constexpr double k_reached_share_of_bandwidth = 0.75;
constexpr double k_lane_bandwidth = 0.75;
constexpr double k_other_reads_per_step = 0.35;
constexpr double k_sampling_time = 0.001;
constexpr double k_cpu_reading_time_per_gb = 0.013;  // on six cores with AVX2

constexpr double k_tokens_in_a_slot = 3500;
constexpr double k_accepted_share = 0.6;
constexpr double k_gain_of_gated_drafts = 1.1;

double in_gb(Bytes bytes) {
  return static_cast<double>(bytes) / 1e9;
}

/// Where the weights of the layers are.
struct Weights {
  double dense_on_gpu = 0;
  double dense_in_ram = 0;
  double experts_on_gpu = 0;
  double experts_in_ram = 0;
  double output = 0;
  double used_share = 0;  ///< of the experts, by one token
};

Weights weights_of(const ModelShape& model, const ServerOptions& options) {
  const int64_t experts = std::max<int64_t>({model.expert_count, model.experts_used, 1});
  const int64_t count = std::ssize(model.layers);
  const int64_t first_on_gpu = options.gpus.empty() ? count : count + 1 - options.gpu_layers;
  Weights weights{.output = in_gb(model.output + model.shared_output),
                  .used_share = static_cast<double>(model.experts_used) / static_cast<double>(experts)};
  for (int64_t index = 0; index < count; ++index) {
    const bool is_in_ram = index < first_on_gpu;
    (is_in_ram ? weights.dense_in_ram : weights.dense_on_gpu) += in_gb(model.layers[index].weights);
    (is_in_ram || index < options.n_cpu_moe ? weights.experts_in_ram : weights.experts_on_gpu) +=
        in_gb(model.layers[index].experts);
  }
  return weights;
}

/// The share of the experts that some tokens use between them. They favour the same ones.
double touched_share(const Weights& weights, double tokens) {
  const double favoured = std::max(0.6, weights.used_share);
  return favoured * (1 - std::pow(1 - weights.used_share / favoured, tokens));
}

/// The time that one slot's cache and state take, as so many GB of weights. Where many heads share their keys,
/// arithmetic sets the pace. A window's whole ring is scanned.
double cache_read_per_slot(const ModelShape& model, const ServerOptions& options) {
  constexpr double k_arithmetic_bound = 4;
  const double ring =
      std::min(k_tokens_in_a_slot, static_cast<double>(model.window + (options.unified_cache ? 0 : options.ubatch)));
  return sum_of(model.layers, [&](const Layer& layer) {
    return in_gb(layer.cache_cell) * (layer.windowed ? 1.4 * ring : k_arithmetic_bound * k_tokens_in_a_slot) +
           k_arithmetic_bound * in_gb(layer.state);
  });
}

/// A CPU reads each weight once for all the tokens, and then has to multiply it for each.
double time_in_ram(double dense, double experts, const Weights& weights, double tokens) {
  const double reading = (dense + experts * touched_share(weights, tokens)) / k_ram_bandwidth;
  const double arithmetic = (dense + experts * weights.used_share) * tokens * k_cpu_reading_time_per_gb;
  return std::hypot(reading, arithmetic);
}

/// For a few tokens an expert is read once for each. Beyond that it is read once, by a kernel that is slow on Pascal.
double experts_read(const Weights& weights, double tokens, bool has_tensor_cores) {
  const double few = has_tensor_cores ? 8 : 5;
  return weights.experts_on_gpu *
         (tokens <= few ? tokens * weights.used_share : touched_share(weights, tokens) * (has_tensor_cores ? 1 : 1.9));
}

double bandwidth_of(const Gpu& gpu) {
  if (gpu.is_integrated) {
    return k_ram_bandwidth / k_reached_share_of_bandwidth;
  }
  const std::optional<KnownGpu> known = find_known_gpu(gpu.name);
  return known ? static_cast<double>(known->bandwidth) : k_unknown_gpu_bandwidth;
}

}  // namespace

ExpectedSpeed expected_speed(const ModelFiles& model, const ServerOptions& options) {
  const Weights weights = weights_of(model.main, options);
  const bool is_gated = options.mtp_depth > 0 && options.mtp_gate > 0;
  const auto slots = static_cast<double>(options.slots);
  const double drafted = is_gated ? 0 : static_cast<double>(options.mtp_depth);
  const double tokens = slots * (1 + drafted);
  const double gained = slots * (1 - std::pow(k_accepted_share, drafted + 1)) / (1 - k_accepted_share);
  const double drafts = drafted * weights.output * 0.6 * (1 + slots / 8);
  const double beside_weights =
      k_other_reads_per_step + slots * cache_read_per_slot(model.main, options) * (1 + 0.4 * drafted) + drafts;
  const double read_by_a_token = weights.dense_on_gpu + weights.dense_in_ram +
                                 weights.used_share * (weights.experts_on_gpu + weights.experts_in_ram);
  if (options.gpus.empty()) {
    const double step = time_in_ram(weights.dense_in_ram + weights.output, weights.experts_in_ram, weights, tokens) +
                        beside_weights / k_ram_bandwidth + gained * k_sampling_time;
    return {1 / std::max(read_by_a_token * k_cpu_reading_time_per_gb, 1e-5), gained / step};
  }
  // The GPUs of one server work one after the other, so more of them are no faster.
  const Gpu gpu = std::ranges::min(options.gpus, {}, bandwidth_of);
  const double bandwidth = bandwidth_of(gpu);
  const bool has_tensor_cores = gpu.compute_capability >= 70;

  const double launches = static_cast<double>(model.main.layers.size()) * (has_tensor_cores ? 8e-5 : 2e-4);
  const double dense = (weights.dense_on_gpu + weights.output) * (1 + (tokens - 1) * (has_tensor_cores ? 0.02 : 0.06));
  const double on_gpu = dense + experts_read(weights, tokens, has_tensor_cores) + beside_weights;
  const double step = on_gpu / (k_reached_share_of_bandwidth * bandwidth) + launches + gained * k_sampling_time +
                      time_in_ram(weights.dense_in_ram, weights.experts_in_ram, weights, tokens);

  // A prompt is read on the GPU. Each micro-batch reads all the weights, and those in RAM have to cross the bus first.
  const double bus = k_lane_bandwidth * static_cast<double>(gpu.pcie_lanes > 0 ? gpu.pcie_lanes : 16);
  const double for_a_batch = (weights.dense_in_ram + weights.experts_in_ram) / bus +
                             (weights.dense_on_gpu + weights.experts_on_gpu) / bandwidth;
  const double reading_time =
      read_by_a_token / (bandwidth * (has_tensor_cores ? 11 : 8)) + for_a_batch / static_cast<double>(options.ubatch);
  return {1 / std::max(reading_time, 1e-5), gained / step * (is_gated ? k_gain_of_gated_drafts : 1),
          std::ranges::all_of(options.gpus, [](const Gpu& each) { return find_known_gpu(each.name).has_value(); })};
}

Workload Workload::of(ServedRoles roles) {
  const Workload translator{1.9, 1.2};
  const Workload proofreader{3.5, 0.7};
  return roles == ServedRoles::both
             ? Workload{translator.reads + proofreader.reads, translator.writes + proofreader.writes}
             : (roles == ServedRoles::translator ? translator : proofreader);
}

double Workload::seconds_per_token(double reading, double writing, int64_t slots) const {
  constexpr double k_loss_for_each_slot = 0.006;  // in a novel of a hundred chunks
  return reads / reading + writes / writing * (1 + k_loss_for_each_slot * static_cast<double>(slots - 1));
}

}  // namespace tomeglot
