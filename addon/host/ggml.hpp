#pragma once

// The part of ggml's public interface that the add-on uses. It is declared here and found at run time, so that one
// build loads into every llama.cpp and needs none to compile. `find_incompatibility` checks it against the host.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "host/import.hpp"

namespace tomeglot::addon {

struct Backend;
struct Buffer;
struct Context;
struct Device;
struct Graph;
struct Registry;
struct Scheduler;

enum class Type : int { f32 = 0, f16 = 1, q8_0 = 8, i32 = 26, bf16 = 30 };
enum class Status : int { failed = -1, success = 0 };

/// The other numbers differ between versions, so operations go by name.
enum class Operation : int { none = 0 };

struct Tensor {
  Type type;
  Buffer* buffer;
  std::array<std::int64_t, 4> counts;
  std::array<std::size_t, 4> strides;
  Operation operation;
  std::array<std::int32_t, 16> parameters;
  std::int32_t flags;
  std::array<Tensor*, 10> sources;
  Tensor* view_source;
  std::size_t view_offset;
  void* data;
  char name[64];
};

struct ContextParameters {
  std::size_t size;
  void* memory;
  bool without_data;
};

using CustomOperation = void (*)(Tensor* node, int thread, int threads, void* state);
/// Asked first whether to stop after a node, and then called there with the back end idle.
using EvalCallback = bool (*)(Tensor* node, bool is_asking, void* state);

/// Each member is the function of that name with `ggml_` in front.
struct Ggml {
  /// The first function that the host lacks.
  const char* missing = nullptr;

  template <typename Function>
  Function* need(const char* name) {
    void* function = find_in_host(name);
    missing = missing == nullptr && function == nullptr ? name : missing;
    return reinterpret_cast<Function*>(function);
  }

#define TOMEGLOT_GGML(name, ...) std::add_pointer_t<__VA_ARGS__> name = need<__VA_ARGS__>("ggml_" #name)
  using Count = std::int64_t;
  TOMEGLOT_GGML(backend_sched_graph_compute_async, Status(Scheduler*, Graph*));
  TOMEGLOT_GGML(backend_sched_alloc_graph, bool(Scheduler*, Graph*));
  TOMEGLOT_GGML(backend_sched_set_eval_callback, void(Scheduler*, EvalCallback, void*));
  TOMEGLOT_GGML(backend_sched_free, void(Scheduler*));
  TOMEGLOT_GGML(backend_sched_new, Scheduler*(Backend**, void**, int, std::size_t, bool, bool));
  TOMEGLOT_GGML(backend_sched_get_tensor_backend, Backend*(Scheduler*, Tensor*));
  TOMEGLOT_GGML(backend_sched_get_n_copies, int(Scheduler*));
  TOMEGLOT_GGML(backend_sched_synchronize, void(Scheduler*));

  TOMEGLOT_GGML(version, const char*());
  TOMEGLOT_GGML(init, Context*(ContextParameters));
  TOMEGLOT_GGML(free, void(Context*));
  TOMEGLOT_GGML(op_name, const char*(Operation));
  TOMEGLOT_GGML(type_name, const char*(Type));
  TOMEGLOT_GGML(get_name, const char*(const Tensor*));
  TOMEGLOT_GGML(get_data, void*(const Tensor*));
  TOMEGLOT_GGML(nelements, Count(const Tensor*));
  TOMEGLOT_GGML(nbytes, std::size_t(const Tensor*));
  TOMEGLOT_GGML(new_tensor_4d, Tensor*(Context*, Type, Count, Count, Count, Count));
  TOMEGLOT_GGML(permute, Tensor*(Context*, Tensor*, int, int, int, int));
  TOMEGLOT_GGML(flash_attn_ext, Tensor*(Context*, Tensor*, Tensor*, Tensor*, Tensor*, float, float, float));
  TOMEGLOT_GGML(custom_4d,
                Tensor*(Context*, Type, Count, Count, Count, Count, Tensor**, int, CustomOperation, int, void*));

  TOMEGLOT_GGML(new_graph_custom, Graph*(Context*, std::size_t, bool));
  TOMEGLOT_GGML(build_forward_expand, void(Graph*, Tensor*));
  TOMEGLOT_GGML(graph_add_node, void(Graph*, Tensor*));
  TOMEGLOT_GGML(graph_n_nodes, int(Graph*));
  TOMEGLOT_GGML(graph_nodes, Tensor**(Graph*));

  TOMEGLOT_GGML(backend_load_all, void());
  TOMEGLOT_GGML(backend_dev_count, std::size_t());
  TOMEGLOT_GGML(backend_dev_get, Device*(std::size_t));
  TOMEGLOT_GGML(backend_dev_by_name, Device*(const char*));
  TOMEGLOT_GGML(backend_dev_init, Backend*(Device*, const char*));
  TOMEGLOT_GGML(backend_dev_name, const char*(Device*));
  TOMEGLOT_GGML(backend_dev_description, const char*(Device*));
  TOMEGLOT_GGML(backend_dev_supports_op, bool(Device*, const Tensor*));
  TOMEGLOT_GGML(backend_dev_backend_reg, Registry*(Device*));
  TOMEGLOT_GGML(backend_reg_name, const char*(Registry*));
  TOMEGLOT_GGML(backend_reg_get_proc_address, void*(Registry*, const char*));
  TOMEGLOT_GGML(backend_get_device, Device*(Backend*));
  TOMEGLOT_GGML(backend_graph_compute, Status(Backend*, Graph*));
  TOMEGLOT_GGML(backend_free, void(Backend*));
  TOMEGLOT_GGML(backend_alloc_ctx_tensors, Buffer*(Context*, Backend*));
  TOMEGLOT_GGML(backend_buffer_free, void(Buffer*));
  TOMEGLOT_GGML(backend_tensor_set, void(Tensor*, const void*, std::size_t, std::size_t));
  TOMEGLOT_GGML(backend_tensor_get, void(const Tensor*, void*, std::size_t, std::size_t));
#undef TOMEGLOT_GGML

  /// Null before ggml 1.0.
  using AttendToLists = Tensor*(Context*, Tensor*, Tensor*, Tensor*, Tensor*, Tensor*, float, float, float);
  AttendToLists* flash_attn_ext_rows = reinterpret_cast<AttendToLists*>(find_in_host("ggml_flash_attn_ext_rows"));
};

inline const Ggml& ggml() {
  static const Ggml functions;
  return functions;
}

}  // namespace tomeglot::addon
