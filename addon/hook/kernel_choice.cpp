#include "hook/kernel_choice.hpp"

#include <bit>

#include "hook/attention_node.hpp"
#include "hook/stopwatch.hpp"
#include "host/handles.hpp"
#include "host/say.hpp"

namespace tomeglot::addon {

namespace {

constexpr std::string_view k_stock_is_faster = "it measured faster on this card";
constexpr int k_race_runs = 3;
constexpr double k_race_margin = 1.05;
/// Stock's node would run in the middle of a queue. Ours has the queue drained before it and refilled after it.
constexpr double k_pause_seconds = 50e-6;

}  // namespace

KernelChoice::ShapeClass KernelChoice::class_of(const Attention& attention) {
  const Shape& shape = attention.shape;
  const auto octave = [](int count) { return static_cast<int>(std::bit_width(static_cast<unsigned>(count - 1))); };
  return {shape.head_size,
          shape.kv_heads,
          shape.group,
          shape.sequences,
          octave(shape.tokens),
          octave(shape.keys),
          attention.cells.data != nullptr ? 1 : 0};
}

std::string_view KernelChoice::find_obstacle(const Attention& attention) {
  if (!m_gpu && m_failure.empty()) {
    try {
      m_gpu = open_gpu(attention.output.data);
    } catch (const GpuError& error) {
      m_failure = error.what();
    }
  }
  if (!m_failure.empty()) {
    return m_failure;
  }
  if (!suits_gpu(attention)) {
    return "the tensors are too large or not aligned";
  }
  const auto result = m_is_faster.find(class_of(attention));
  return result != m_is_faster.end() && !result->second ? k_stock_is_faster : "";
}

Status KernelChoice::compute(Tensor& node, Tally& tally) {
  const Attention attention = attention_of(node);
  try {
    if (m_use == CudaUse::where_faster && m_failure.empty() && !m_is_faster.contains(class_of(attention))) {
      m_is_faster[class_of(attention)] = wins_race(node, attention);
    }
    if (find_obstacle(attention).empty()) {
      m_gpu->attend(attention);
      tally.took("cuda");
      return Status::success;
    }
  } catch (const GpuError& error) {
    m_failure = error.what();
    say("WARNING: " + m_failure + ". From here on this card runs stock attention");
  }
  tally.left(find_obstacle(attention));
  return run_stock(node);
}

Status KernelChoice::run_stock(Tensor& node) const {
  const Owned<Context> context = small_context();
  Graph* graph = ggml().new_graph_custom(context.get(), k_small_graph, false);
  ggml().graph_add_node(graph, &node);
  return ggml().backend_graph_compute(m_backend, graph);
}

bool KernelChoice::wins_race(Tensor& node, const Attention& attention) const {
  const double ours = best_time(k_race_runs, [&] { m_gpu->attend(attention); });
  const double stock = best_time(k_race_runs, [&] { run_stock(node); });
  return ours * k_race_margin + k_pause_seconds < stock;
}

}  // namespace tomeglot::addon
