#include "hook/mtp_head.hpp"

#include <algorithm>
#include <unordered_set>

#include "host/handles.hpp"

namespace tomeglot::addon {

namespace {

const Tensor* find_node(std::span<Tensor*> nodes, std::string_view prefix) {
  const auto found =
      std::ranges::find_if(nodes, [&](const Tensor* node) { return std::string_view(node->name).starts_with(prefix); });
  return found != nodes.end() ? *found : nullptr;
}

/// Caches are allocated with the context. Before the graph is, nothing that it computes has memory.
bool writes_cache(const Tensor& node) {
  return node.data != nullptr && (has_operation(node, "SET_ROWS") || has_operation(node, "CPY"));
}

}  // namespace

bool is_for_head(const Batch& batch) {
  return batch.tokens != nullptr && batch.embeddings != nullptr;
}

bool wants_no_output(const Batch& batch) {
  return batch.wants_output != nullptr &&
         std::all_of(batch.wants_output, batch.wants_output + batch.size, [](std::int8_t flag) { return flag == 0; });
}

HeadGraph inspect_for_head(Graph* graph) {
  const std::span nodes = nodes_of(graph);
  const auto is_write = [](const Tensor* node) { return writes_cache(*node); };
  if (find_node(nodes, "mtp_eh_proj") == nullptr || std::ranges::none_of(nodes, is_write)) {
    return {};
  }
  const Tensor* logits = find_node(nodes, "result_output");
  HeadGraph head{.has_no_output = logits != nullptr && ggml().nelements(logits) == 0};
  std::unordered_set<const Tensor*> needed;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (is_write(*node) || needed.contains(*node)) {
      needed.insert((*node)->sources.begin(), (*node)->sources.end());
    } else {
      head.spare_nodes.push_back(*node);
    }
  }
  return head;
}

}  // namespace tomeglot::addon
