#include "hook/attention_node.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace tomeglot::addon {

namespace {

enum Source { queries, keys, values, mask, sinks, cells, source_count };
enum Parameter { scale, alibi, soft_cap, precision, parameter_count };

Shape shape_of(const Tensor& node) {
  const auto count = [&](Source source, int axis) { return static_cast<int>(node.sources[source]->counts[axis]); };
  return {.head_size = count(queries, 0),
          .kv_heads = count(keys, 2),
          .group = count(queries, 2) / count(keys, 2),
          .tokens = count(queries, 1),
          .keys = node.sources[cells] != nullptr ? count(cells, 0) : count(keys, 1),
          .sequences = count(queries, 3)};
}

template <typename T>
Rows<T> rows_of(const Tensor& tensor, int position_axis = 1, int head_axis = 2) {
  return {.data = static_cast<std::byte*>(tensor.data),
          .position_stride = tensor.strides[position_axis],
          .head_stride = tensor.strides[head_axis],
          .sequence_stride = tensor.counts[3] > 1 ? tensor.strides[3] : 0};
}

bool is_plain(const Tensor& node) {
  const auto is_set = [](auto value) { return value != decltype(value){}; };
  return node.parameters[alibi] == 0 && node.parameters[soft_cap] == 0 && node.sources[sinks] == nullptr &&
         std::ranges::none_of(std::span(node.parameters).subspan(parameter_count), is_set) &&
         std::ranges::none_of(std::span(node.sources).subspan(source_count), is_set);
}

/// Each sequence has a cache of its own or, from ggml 1.0 on, a list of its cells in one that all share.
bool finds_each_sequences_keys(const Tensor& node, const Shape& shape) {
  const Tensor* lists = node.sources[cells];
  if (lists == nullptr) {
    return node.sources[keys]->counts[3] == shape.sequences;
  }
  return node.sources[keys]->counts[3] == 1 && lists->type == Type::i32 && lists->strides[0] == sizeof(int) &&
         lists->counts[1] == shape.sequences;
}

Rows<const int> lists_of(const Tensor* lists) {
  if (lists == nullptr) {
    return {};
  }
  return {.data = static_cast<std::byte*>(lists->data), .sequence_stride = lists->strides[1]};
}

bool has_known_layout(const Tensor& node, const Shape& shape) {
  const Tensor& q = *node.sources[queries];
  const Tensor& m = *node.sources[mask];
  return node.type == Type::f32 && q.type == Type::f32 && q.strides[0] == sizeof(float) &&
         q.counts[2] == shape.heads() && node.sources[keys]->counts == node.sources[values]->counts &&
         finds_each_sequences_keys(node, shape) && m.type == Type::f16 && m.counts[0] >= shape.keys &&
         m.counts[1] >= shape.tokens && m.counts[2] == 1 && (m.counts[3] == 1 || m.counts[3] == shape.sequences);
}

}  // namespace

std::string_view find_obstacle(const Tensor& node) {
  if (node.sources[keys]->type != Type::q8_0 || node.sources[values]->type != Type::q8_0) {
    return "the cache is not q8_0 (-ctk q8_0 -ctv q8_0)";
  }
  if (!is_plain(node)) {
    return "the attention has sinks, ALiBi, a soft cap or another extra";
  }
  if (ggml().nelements(&node) == 0 || ggml().nelements(node.sources[keys]) == 0 || node.data == nullptr) {
    return "there was nothing to compute";
  }
  const Shape shape = shape_of(node);
  if (!shape.is_supported() || node.counts[0] != shape.head_size) {
    return "the head size is not 64, 128, 256 or 512";
  }
  if (node.sources[mask] == nullptr || !has_known_layout(node, shape)) {
    return "the mask or the layout is unusual";
  }
  return {};
}

Attention attention_of(const Tensor& node) {
  return {.shape = shape_of(node),
          .scale = std::bit_cast<float>(node.parameters[scale]),
          .queries = rows_of<const float>(*node.sources[queries]),
          .keys = rows_of<const Block>(*node.sources[keys]),
          .values = rows_of<const Block>(*node.sources[values]),
          .mask = rows_of<const Half>(*node.sources[mask]),
          .output = rows_of<float>(node, 2, 1),
          .cells = lists_of(node.sources[cells]),
          .shared_cells = node.sources[cells] != nullptr ? static_cast<int>(node.sources[keys]->counts[1]) : 0};
}

}  // namespace tomeglot::addon
