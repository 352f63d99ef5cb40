#include "rig/plan/memory.hpp"

#include <algorithm>
#include <array>

namespace tomeglot {
namespace {

/// The CUDA context, cuBLAS and what the driver keeps for itself. All but cuBLAS can be measured beforehand.
Bytes driver_share(const Gpu& gpu) {
  return std::max(400 * k_mebibyte, gpu.reserved + 100 * k_mebibyte);
}

int64_t whole_cells(int64_t tokens) {
  return (tokens + 255) / 256 * 256;
}

Bytes cache_size(int64_t elements, CacheType type) {
  constexpr std::array<Bytes, 3> k_size_of_32{64, 34, 18};
  return elements / 32 * k_size_of_32.at(static_cast<size_t>(type));
}

/// What attention may scan at once: the cells of one slot or, in a unified cache, of all.
int64_t cells_of(bool windowed, const ModelShape& model, const ServerOptions& options) {
  const int64_t sharing = options.unified_cache ? options.slots : 1;
  const int64_t context = sharing * options.context;
  return whole_cells(windowed ? std::min(context, sharing * model.window + options.ubatch) : context);
}

int64_t all_cells_of(const Layer& layer, const ModelShape& model, const ServerOptions& options) {
  return cells_of(layer.windowed, model, options) * (options.unified_cache ? 1 : options.slots);
}

/// The compute buffer of one llama.cpp context, which is as large as the hungriest step of its graph.
Bytes compute_buffer(const ModelShape& model, const ServerOptions& options, const ServerBuild& build, bool has_output) {
  const int64_t tokens = std::min(options.ubatch, options.context);
  const int64_t inside = std::max(2 * model.experts_used * model.width, 3 * model.feed_forward);
  const Bytes mask = tokens * cells_of(false, model, options) * (build.has_small_buffers() ? 2 : 6);
  const Bytes layer = mask + 4 * tokens * (9 * model.width + inside);
  const Bytes logits = has_output && !build.has_small_buffers() ? 4 * tokens * (model.vocabulary + 3 * model.width) : 0;
  return std::max(layer, logits);
}

class MemoryCounter : public NonCopyable {
 public:
  MemoryCounter(const ServerOptions& options, const ServerBuild& build, int64_t layers)
      : m_options(options), m_build(build), m_budget{.gpus = std::vector<MemoryUse>(options.gpus.size())} {
    // As in llama.cpp: the output counts as a last layer, and the GPUs are filled from the end.
    m_places.assign(layers + 1, &m_budget.ram);
    int64_t layer = options.gpus.empty() ? layers + 1 : std::max<int64_t>(layers + 1 - options.gpu_layers, 0);
    for (size_t gpu = 0; gpu < options.gpus.size(); ++gpu) {
      const bool is_last = gpu + 1 == options.gpus.size();
      for (int64_t count = 0; layer <= layers && (is_last || count < options.layer_split.at(gpu)); ++count) {
        m_places[layer++] = &m_budget.gpus[gpu];
      }
    }
  }

  void add_model(const ModelShape& model, bool drafting) {
    add_ends(model);
    for (int64_t index = 0; index < std::ssize(model.layers); ++index) {
      const Layer& layer = model.layers[index];
      MemoryUse& place = model.is_mtp_head() ? output_place() : *m_places[index];
      place.weights += layer.weights;
      (index < m_options.n_cpu_moe && !model.is_mtp_head() ? m_budget.ram : place).weights += layer.experts;
      // To take back a rejected draft, a recurrent layer keeps its state after every drafted token.
      place.state += layer.state * m_options.slots * (drafting ? 1 + m_options.mtp_depth : 1);
      if (!layer.is_mtp || drafting) {
        place.cache += cache_size(layer.cache_cell * all_cells_of(layer, model, m_options), cache_type_of(layer));
      }
    }
  }

  void add_work(const ModelShape& model, bool drafting) {
    // Flash attention reads a quantized cache through an f16 copy of one layer.
    std::array<Bytes, 2> copies{};  // for the model, and for its head
    for (const Layer& layer : model.layers) {
      Bytes& copy = copies.at(layer.is_mtp ? 1 : 0);
      if (cache_type_of(layer) != CacheType::f16 && !m_options.gpus.empty()) {
        copy = std::max(copy, 2 * layer.cache_cell * all_cells_of(layer, model, m_options));
      }
    }
    for (size_t index = 0; index < m_budget.gpus.size(); ++index) {
      MemoryUse& gpu = m_budget.gpus[index];
      gpu.work = driver_share(m_options.gpus[index]) +
                 compute_buffer(model, m_options, m_build, &gpu == &output_place()) + copies[0];
    }
    const Bytes mask = 4 * std::min(m_options.ubatch, m_options.context) * cells_of(false, model, m_options);
    m_budget.ram.work = m_budget.gpus.empty() ? compute_buffer(model, m_options, m_build, true) : mask;
    if (drafting) {
      output_place().work += compute_buffer(model, m_options, m_build, true) + copies[1];
    }
    m_budget.ram.saved = m_options.slots * m_options.checkpoints * checkpoint_size(model, m_options) +
                         m_options.prompt_cache_mib * k_mebibyte;
  }

  const MemoryBudget& budget() const { return m_budget; }

 private:
  MemoryUse& output_place() { return *m_places.back(); }

  /// Later builds give a head's cache a type of its own, which we leave at f16.
  CacheType cache_type_of(const Layer& layer) const {
    return layer.is_mtp && m_build.has_small_buffers() ? CacheType::f16 : m_options.cache_type;
  }

  void add_ends(const ModelShape& model) {
    m_budget.ram.weights += model.input;
    // In earlier builds, Gemma 4's loader copies shared embeddings even within RAM, unless they are mapped.
    const bool is_copied_in_ram =
        model.architecture == "gemma4" && m_options.load_mode != LoadMode::mmap && !m_build.has_small_buffers();
    const bool is_copied = &output_place() != &m_budget.ram || is_copied_in_ram;
    output_place().weights += model.output + (is_copied ? model.shared_output : 0);
  }

  const ServerOptions& m_options;
  const ServerBuild& m_build;
  MemoryBudget m_budget;
  std::vector<MemoryUse*> m_places;  ///< of each layer
};

}  // namespace

MemoryBudget predict_memory(const ModelFiles& model, const ServerOptions& options, const ServerBuild& build) {
  const bool drafting = options.mtp_depth > 0 && model.can_draft();
  MemoryCounter counter(options, build, std::ssize(model.main.layers));
  counter.add_model(model.main, drafting);
  if (drafting && model.head) {
    counter.add_model(*model.head, drafting);
  }
  counter.add_work(model.main, drafting);
  return counter.budget();
}

Bytes checkpoint_size(const ModelShape& model, const ServerOptions& options) {
  const int64_t window = whole_cells(std::min(options.context, model.window + options.ubatch));
  Bytes size = 0;
  for (const Layer& layer : model.layers) {
    size += layer.state;
    size += layer.windowed ? cache_size(layer.cache_cell * window, options.cache_type) : 0;
  }
  return size;
}

}  // namespace tomeglot
