// Preloaded into llama-bench, so that it reaches its depth at once. Stock needs 25 minutes of a core to read 32k
// tokens, and that part is not timed. The first INSTANT_BATCHES graphs are not computed, and the cache gets random
// numbers.

#include <cstdlib>
#include <string>

#include "attention/sample.hpp"
#include "host/handles.hpp"

using namespace tomeglot::addon;

namespace {

void fill(Tensor* cache) {
  const int keys = static_cast<int>(ggml().nelements(cache) / k_max_head_size);
  const Sample sample({.head_size = k_max_head_size, .keys = keys}, MaskKind::causal, 1);
  const std::vector<Half> halves = cache->type == Type::f16 ? to_halves(sample.keys) : std::vector<Half>();
  const void* data = halves.empty() ? static_cast<const void*>(sample.keys.data()) : halves.data();
  ggml().backend_tensor_set(cache, data, 0, ggml().nbytes(cache));
}

}  // namespace

extern "C" [[gnu::visibility("default")]] Status ggml_backend_sched_graph_compute_async(Scheduler* scheduler,
                                                                                        Graph* graph) {
  static int batches_left = std::stoi(std::getenv("INSTANT_BATCHES"));  // NOLINT(concurrency-mt-unsafe)
  if (batches_left == 0) {
    return ggml().backend_sched_graph_compute_async(scheduler, graph);
  }
  if (--batches_left == 0) {
    for (const Tensor* node : nodes_of(graph)) {
      if (has_operation(*node, "FLASH_ATTN_EXT")) {
        fill(node->sources[1]->view_source);
        fill(node->sources[2]->view_source);
      }
    }
  }
  return Status::success;
}
