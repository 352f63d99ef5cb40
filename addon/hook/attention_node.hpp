#pragma once

#include <string_view>

#include "attention/attention.hpp"
#include "host/ggml.hpp"

namespace tomeglot::addon {

/// What keeps the kernels from computing a FLASH_ATTN_EXT node, or nothing. Whatever a later ggml adds to the node,
/// be it an input or a parameter, counts as an obstacle.
std::string_view find_obstacle(const Tensor& node);

/// For a node with no obstacle.
Attention attention_of(const Tensor& node);

}  // namespace tomeglot::addon
