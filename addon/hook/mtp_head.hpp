#pragma once

// After each batch of a prompt, the server runs the MTP head over the same tokens only to fill the head's cache. The
// head is one layer, so its keys and values depend on its inputs alone: its attention, its experts and its logits are
// computed and thrown away. Skipping them changes no draft.

#include <vector>

#include "host/ggml.hpp"
#include "host/llama.hpp"

namespace tomeglot::addon {

/// Only the head gets both a token and a hidden state in each row.
bool is_for_head(const Batch& batch);

bool wants_no_output(const Batch& batch);

struct HeadGraph {
  /// The nodes that feed no write to the cache. Empty for any graph but the head's.
  std::vector<Tensor*> spare_nodes;
  /// Later versions show in the graph that no output is wanted. Earlier ones show it only in the batch.
  bool has_no_output = false;
};

/// Must see the graph before it is allocated: the scheduler then hides which nodes feed another back end.
HeadGraph inspect_for_head(Graph* graph);

}  // namespace tomeglot::addon
