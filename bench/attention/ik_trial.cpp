#include "ik_trial.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace tomeglot::addon {

namespace {

/// ik_llama.cpp wants a mask's rows padded.
constexpr int k_mask_padding = 64;

std::size_t room_for(const Sample& sample) {
  const std::size_t mask_padding = std::size_t{k_mask_padding} * sample.shape.sequences * sample.shape.keys;
  return (2 * sample.keys.size() * k_block_size + sample.mask.size() + mask_padding) * sizeof(Half) +
         2 * sample.queries.size() * sizeof(float) + (std::size_t{4} << 20);
}

}  // namespace

IkLibrary::IkLibrary(const std::filesystem::path& file)
    : m_handle(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND)) {
  if (m_handle == nullptr) {
    throw std::runtime_error(dlerror());  // NOLINT(concurrency-mt-unsafe)
  }
}

void* IkLibrary::find(const char* name) const {
  void* function = dlsym(m_handle, name);
  return function != nullptr ? function : throw std::runtime_error(std::string("ik_llama.cpp has no ") + name);
}

IkTrial::IkTrial(const IkLibrary& library, const Sample& sample, Type cache_type)
    : m_ik(library),
      m_shape(sample.shape),
      m_context(m_ik.call<Context*>("ggml_init", ContextParameters{.size = room_for(sample)})),
      m_backend(m_ik.call<Backend*>("ggml_backend_cpu_init")),
      m_graph(m_ik.call<Graph*>("ggml_new_graph", m_context)) {
  m_ik.call("ggml_backend_cpu_set_n_threads", m_backend, 1);
  for (int sequence = 0; sequence < m_shape.sequences; ++sequence) {
    m_ik.call("ggml_build_forward_expand", m_graph, m_nodes.emplace_back(new_node(sample, sequence, cache_type)));
  }
}

IkTrial::~IkTrial() {
  m_ik.call("ggml_backend_free", m_backend);
  m_ik.call("ggml_free", m_context);
}

Tensor* IkTrial::new_tensor(Type type, Ggml::Count width, Ggml::Count heads, Ggml::Count positions) const {
  return m_ik.call<Tensor*>("ggml_new_tensor_3d", m_context, type, width, heads, positions);
}

Tensor* IkTrial::new_cache(const Block* blocks, Type type) const {
  Tensor* cache = new_tensor(type, m_shape.head_size, m_shape.kv_heads, m_shape.keys);
  void* data = m_ik.call<void*>("ggml_get_data", cache);
  const auto count = m_ik.call<Ggml::Count>("ggml_nelements", cache);
  if (type == Type::q8_0) {
    std::memcpy(data, blocks, count / k_block_size * sizeof(Block));
  } else {
    std::vector<float> floats(count);
    m_ik.call("dequantize_row_q8_0", blocks, floats.data(), count);
    m_ik.call(type == Type::f16 ? "ggml_fp32_to_fp16_row" : "ggml_fp32_to_bf16_row", floats.data(), data, count);
  }
  return cache;
}

Tensor* IkTrial::new_node(const Sample& sample, int sequence, Type cache_type) const {
  const auto length = [&](const auto& elements) { return elements.size() / m_shape.sequences; };
  const auto part = [&](const auto& elements) { return &elements[sequence * length(elements)]; };
  const auto by_head = [&](Tensor* tensor) {
    return m_ik.call<Tensor*>("ggml_permute", m_context, tensor, 0, 2, 1, 3);
  };
  Tensor* queries = new_tensor(Type::f32, m_shape.head_size, m_shape.heads(), m_shape.tokens);
  std::copy_n(part(sample.queries), length(sample.queries), m_ik.call<float*>("ggml_get_data", queries));

  const Ggml::Count mask_rows = Ggml::Count{k_mask_padding} * divide_up(m_shape.tokens, k_mask_padding);
  Tensor* mask = new_tensor(Type::f16, m_shape.keys, mask_rows, 1);
  Half* biases = m_ik.call<Half*>("ggml_get_data", mask);
  std::fill_n(biases, mask_rows * m_shape.keys, k_half_minus_infinity);
  std::copy_n(part(sample.mask), length(sample.mask), biases);

  return m_ik.call<Tensor*>("ggml_flash_attn_ext", m_context, by_head(queries),
                            by_head(new_cache(part(sample.keys), cache_type)),
                            by_head(new_cache(part(sample.values), cache_type)), mask, m_shape.usual_scale(), 0.F, 0.F);
}

std::vector<float> IkTrial::output() const {
  std::vector<float> output;
  for (Tensor* node : m_nodes) {
    std::copy_n(m_ik.call<float*>("ggml_get_data", node), m_ik.call<Ggml::Count>("ggml_nelements", node),
                std::back_inserter(output));
  }
  return output;
}

}  // namespace tomeglot::addon
