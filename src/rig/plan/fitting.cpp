#include "rig/plan/fitting.hpp"

#include <algorithm>

namespace tomeglot {
namespace {

using Values = std::vector<int64_t>;

class Fitter {
 public:
  Fitter(const ServerRequest& request, const std::vector<Share>& shares, const ServerBuild& build,
         const Batching& batching)
      : m_choices(request.choices), m_build(build), m_server{.roles = request.roles, .model = request.model} {
    for (const Share& share : shares) {
      m_options.gpus.push_back(share.gpu);
      m_server.room.push_back(share.room);
    }
    m_options.slots = batching.slots;
    m_options.unified_cache = batching.is_unified;
    m_options.model = m_model.file;
    m_options.mtp_model = request.model.head ? request.model.head->file : "";
    m_options.chat_template = m_choices.chat_template;
    m_options.load_mode = m_choices.load_mode.value_or(LoadMode::read);
    m_options.plain = m_choices.plain;
    m_options.extra_arguments = m_choices.extra_arguments;
    m_options.gpu_layers = m_choices.gpu_layers.value_or(k_all_layers);
    m_options.gpu_layers = m_options.gpu_layers > std::ssize(m_model.layers) ? k_all_layers : m_options.gpu_layers;
    m_options.n_cpu_moe = shares.empty() ? 0 : std::min(m_choices.n_cpu_moe.value_or(0), m_model.expert_layers());
    m_options.cache_type =
        m_choices.cache_type.value_or(m_model.can_quantize_cache() ? CacheType::q8_0 : CacheType::f16);
  }

  Fitted fit() && {
    const bool spilled = !fit_whole();
    if (spilled && !spill_experts()) {
      spill_layers();
    }
    // A rejected token costs less where the whole step is slow, so a lower gate pays there.
    m_options.mtp_gate = m_choices.mtp_gate.value_or(m_options.n_cpu_moe > 0 ? 0.75 : 0.8);
    // A long draft saves passes, not arithmetic, so it pays only where no weights are left to the CPU.
    m_options.ngram = m_choices.ngram.value_or(m_options.is_all_on_gpus()) && m_build.can_draft_ngrams();
    m_server.memory = predict_memory(m_server.model, m_options, m_build);
    return {std::move(m_server), spilled};
  }

 private:
  // The values to try, best first.

  Values contexts() const {
    if (m_choices.context) {
      return {*m_choices.context};
    }
    Values values{usual_context(m_model)};
    while (values.back() / 2 >= k_least_context) {
      values.push_back(values.back() / 2);
    }
    return values;
  }

  Values ubatches() const {
    return m_choices.ubatch         ? Values{*m_choices.ubatch}
           : m_options.gpus.empty() ? Values{512}
                                    : Values{2048, 1024, 512};
  }

  Values depths(bool experts_in_ram) const {
    if (!m_server.model.can_draft() || !m_build.can_draft()) {
      return {0};
    }
    if (m_choices.mtp_depth) {
      return {*m_choices.mtp_depth};
    }
    if (m_options.gpus.empty() || m_server.model.has_untrained_head()) {
      return {2};
    }
    return {usual_depth(m_model, experts_in_ram), 2};
  }

  bool fits_with_margin(Bytes margin) {
    const size_t gpus = m_options.gpus.size();
    const auto fits_on = [&](size_t gpu) {
      return predict_memory(m_server.model, m_options, m_build).gpus[gpu].total() + margin <= m_server.room[gpu];
    };
    // All layers start on the first GPU. Each other GPU, from the last on, takes as many as it can hold.
    Values& split = m_options.layer_split = Values(gpus);
    split[0] = std::min(m_options.gpu_layers, std::ssize(m_model.layers) + 1);
    for (size_t gpu = gpus - 1; gpu > 0; --gpu) {
      while (split[0] > 0) {
        --split[0], ++split[gpu];
        if (!fits_on(gpu)) {
          ++split[0], --split[gpu];
          break;
        }
      }
    }
    return fits_on(0);
  }

  /// On several GPUs, it looks for a split that leaves none of them much fuller than the others.
  bool fits() {
    if (m_options.gpus.size() < 2) {
      return m_options.gpus.empty() || fits_with_margin(0);
    }
    return fits_with_margin(0) && std::ranges::any_of(Values{4 * k_gibibyte, 2 * k_gibibyte, k_gibibyte,
                                                             512 * k_mebibyte, 256 * k_mebibyte, 0},
                                                      [&](Bytes margin) { return fits_with_margin(margin); });
  }

  bool fit_whole() {
    for (const int64_t context : contexts()) {
      for (const int64_t depth : depths(m_options.n_cpu_moe > 0)) {
        for (const int64_t ubatch : ubatches()) {
          m_options.context = context;
          m_options.mtp_depth = depth;
          m_options.ubatch = ubatch;
          if (fits()) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /// Sets the micro-batch, and the least --n-cpu-moe up to `most` that fits with it.
  bool move_experts(int64_t ubatch, int64_t most) {
    m_options.ubatch = ubatch;
    for (m_options.n_cpu_moe = 1; m_options.n_cpu_moe <= most; ++m_options.n_cpu_moe) {
      if (fits()) {
        return true;
      }
    }
    m_options.n_cpu_moe = most;
    return false;
  }

  /// The experts in RAM cross the bus once for each micro-batch, so a large one is worth half as many of them again.
  bool spill_experts() {
    if (m_choices.n_cpu_moe || !m_model.has_experts()) {
      return false;
    }
    m_options.mtp_depth = depths(true).front();
    m_options.context = contexts().back();
    if (!move_experts(ubatches().back(), m_model.expert_layers())) {
      return false;
    }
    const int64_t most = std::min(m_options.n_cpu_moe * 3 / 2, m_model.expert_layers());
    return std::ranges::any_of(ubatches(), [&](int64_t ubatch) { return move_experts(ubatch, most); });
  }

  void spill_layers() {
    m_options.mtp_depth = depths(false).back();
    while (!fits() && !m_choices.gpu_layers && m_options.gpu_layers > 1) {
      m_options.gpu_layers = std::min(m_options.gpu_layers - 1, std::ssize(m_model.layers));
    }
  }

  const ServerChoices& m_choices;
  const ServerBuild& m_build;
  PlannedServer m_server;
  ServerOptions& m_options = m_server.options;
  const ModelShape& m_model = m_server.model.main;
};

}  // namespace

int64_t usual_context(const ModelShape& model) {
  constexpr int64_t k_roomy = 65536;
  return model.trained_context > 0 ? std::min(k_roomy, model.trained_context) : k_roomy;
}

int64_t usual_depth(const ModelShape& model, bool experts_in_ram) {
  return model.is_recurrent() && !experts_in_ram ? 4 : 6;
}

Fitted fit_server(const ServerRequest& request, const std::vector<Share>& shares, const ServerBuild& build,
                  const Batching& batching) {
  return Fitter(request, shares, build, batching).fit();
}

}  // namespace tomeglot
