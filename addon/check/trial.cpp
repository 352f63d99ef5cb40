#include "check/trial.hpp"

#include <cmath>
#include <stdexcept>

namespace tomeglot::addon {

namespace {

Owned<Backend> open_backend(Device* device, int threads) {
  Owned<Backend> backend(device != nullptr ? ggml().backend_dev_init(device, nullptr) : nullptr);
  if (!backend) {
    throw std::runtime_error("a back end of llama.cpp did not start");
  }
  Registry* registry = ggml().backend_dev_backend_reg(device);
  if (void* set_threads = ggml().backend_reg_get_proc_address(registry, "ggml_backend_set_n_threads")) {
    reinterpret_cast<void (*)(Backend*, int)>(set_threads)(backend.get(), threads);
  }
  return backend;
}

void upload(Tensor* tensor, const auto& elements) {
  ggml().backend_tensor_set(tensor, elements.data(), 0, elements.size() * sizeof(elements[0]));
}

void upload_cache(Tensor* tensor, const std::vector<Block>& blocks) {
  if (tensor->type == Type::q8_0) {
    upload(tensor, blocks);
  } else {
    upload(tensor, to_halves(blocks));
  }
}

}  // namespace

std::vector<Device*> kernel_devices() {
  if (ggml().backend_dev_count() == 0) {
    ggml().backend_load_all();
  }
  std::vector<Device*> devices;
  for (std::size_t index = 0; index < ggml().backend_dev_count(); ++index) {
    if (Device* device = ggml().backend_dev_get(index); kind_of(device) == "CPU" || kind_of(device) == "CUDA") {
      devices.push_back(device);
    }
  }
  return devices;
}

Trial::Trial(Device* device, const Sample& sample, int threads, Type cache_type)
    : m_backend(open_backend(device, threads)), m_fallback(open_backend(ggml().backend_dev_by_name("CPU"), threads)) {
  const Shape& shape = sample.shape;
  const bool is_shared = !sample.cells.empty();
  if (is_shared && ggml().flash_attn_ext_rows == nullptr) {
    return;
  }
  Context* context = m_context.get();
  const auto new_cache = [&] {
    const int caches = is_shared ? 1 : shape.sequences;
    const int cells = shape.sequences / caches * shape.keys;
    return ggml().new_tensor_4d(context, cache_type, shape.head_size, shape.kv_heads, cells, caches);
  };
  const auto by_head = [&](Tensor* tensor) { return ggml().permute(context, tensor, 0, 2, 1, 3); };
  Tensor* queries =
      ggml().new_tensor_4d(context, Type::f32, shape.head_size, shape.heads(), shape.tokens, shape.sequences);
  Tensor* keys = new_cache();
  Tensor* values = new_cache();
  Tensor* mask = ggml().new_tensor_4d(context, Type::f16, shape.keys, shape.tokens, 1, shape.sequences);
  Tensor* cells = is_shared ? ggml().new_tensor_4d(context, Type::i32, shape.keys, shape.sequences, 1, 1) : nullptr;
  const float scale = shape.usual_scale();
  m_node = is_shared
               ? ggml().flash_attn_ext_rows(context, by_head(queries), by_head(keys), by_head(values), mask, cells,
                                            scale, 0, 0)
               : ggml().flash_attn_ext(context, by_head(queries), by_head(keys), by_head(values), mask, scale, 0, 0);
  m_node->parameters[3] = 10;  // Sums in f32, as llama.cpp asks for.
  m_is_supported = ggml().backend_dev_supports_op(device, m_node);
  if (!m_is_supported) {
    return;
  }
  m_graph = ggml().new_graph_custom(context, k_small_graph, false);
  ggml().build_forward_expand(m_graph, m_node);

  m_buffer.reset(ggml().backend_alloc_ctx_tensors(context, m_backend.get()));
  Backend* backends[] = {m_backend.get(), m_fallback.get()};
  m_scheduler.reset(ggml().backend_sched_new(backends, nullptr, 2, k_small_graph, false, false));
  if (!m_buffer || !ggml().backend_sched_alloc_graph(m_scheduler.get(), m_graph)) {
    throw std::runtime_error(std::string(ggml().backend_dev_name(device)) + " has no memory left");
  }
  upload(queries, sample.queries);
  upload_cache(keys, sample.keys);
  upload_cache(values, sample.values);
  upload(mask, sample.mask);
  if (is_shared) {
    upload(cells, sample.cells);
  }
  take_output();
}

void Trial::run_stock() {
  ggml().backend_sched_graph_compute_async(m_scheduler.get(), m_graph);
  ggml().backend_sched_synchronize(m_scheduler.get());
}

const Tally& Trial::run_ours(const Settings& settings) {
  if (!m_hook) {
    m_hook.emplace(m_scheduler.get(), settings, m_tally);
  }
  m_hook->compute(m_graph, false);
  ggml().backend_sched_synchronize(m_scheduler.get());
  return m_tally;
}

std::vector<float> Trial::take_output() {
  std::vector<float> output(ggml().nelements(m_node));
  ggml().backend_tensor_get(m_node, output.data(), 0, ggml().nbytes(m_node));
  upload(m_node, std::vector<float>(output.size(), NAN));
  return output;
}

}  // namespace tomeglot::addon
