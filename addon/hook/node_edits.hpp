#pragma once

#include <vector>

#include "host/handles.hpp"

namespace tomeglot::addon {

/// Changes to the nodes of an allocated graph, undone at the end of one computation, as llama.cpp reuses its graphs.
class NodeEdits {
 public:
  NodeEdits() = default;
  NodeEdits(const NodeEdits&) = delete;

  ~NodeEdits() {
    for (const Original& original : m_originals) {
      original.node->operation = original.operation;
      original.node->parameters = original.parameters;
    }
  }

  /// Clearing the node's compute flag would not do: the scheduler would still read a skipped node's list of experts.
  void skip(Tensor& node) {
    m_originals.push_back({&node, node.operation, node.parameters});
    node.operation = Operation::none;
  }

  /// Has each of ggml's CPU threads call `operation` in place of the node's own.
  void replace(Tensor& node, CustomOperation operation, void* state) {
    constexpr int k_all_threads = -1;
    const Owned<Context> context = small_context();
    const Tensor* custom =
        ggml().custom_4d(context.get(), Type::f32, 1, 1, 1, 1, nullptr, 0, operation, k_all_threads, state);
    skip(node);
    node.operation = custom->operation;
    node.parameters = custom->parameters;
  }

 private:
  struct Original {
    Tensor* node;
    Operation operation;
    decltype(Tensor::parameters) parameters;
  };

  std::vector<Original> m_originals;
};

}  // namespace tomeglot::addon
