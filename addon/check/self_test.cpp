#include "check/self_test.hpp"

#include <sstream>
#include <stdexcept>

#include "check/trial.hpp"
#include "hook/stopwatch.hpp"
#include "host/say.hpp"

namespace tomeglot::addon {

namespace {

constexpr double k_most_from_reference = 1e-3;
/// Stock's CUDA kernels keep the queries in floats, so they differ by the rounding to q8_0, about 1e-2.
constexpr double k_most_from_stock = 3e-2;
constexpr int k_timed_runs = 3;

/// The keys come in multiples of 256, as llama.cpp pads them and stock's CUDA kernels expect.
const std::pair<Shape, MaskKind> k_checked[] = {
    {{.head_size = 64, .kv_heads = 3, .group = 3, .tokens = 37, .keys = 256}, MaskKind::causal},
    {{.head_size = 128, .kv_heads = 2, .group = 4, .tokens = 5, .keys = 512, .sequences = 2}, MaskKind::causal},
    {{.head_size = 256, .kv_heads = 2, .group = 2, .tokens = 19, .keys = 512}, MaskKind::window},
    {{.head_size = 256, .kv_heads = 2, .group = 8, .tokens = 1, .keys = 1024}, MaskKind::causal},
    {{.head_size = 512, .kv_heads = 1, .group = 8, .tokens = 13, .keys = 256}, MaskKind::causal},
};

/// Sequences that share a cache through lists of cells.
Sample unified_sample() {
  Sample sample({.head_size = 256, .kv_heads = 2, .group = 8, .tokens = 2, .keys = 256, .sequences = 3},
                MaskKind::window, 1);
  sample.share_cache(1);
  return sample;
}

std::string number(double value) {
  std::ostringstream text;
  text.precision(3);
  text << value;
  return text.str();
}

class DeviceTest {
 public:
  DeviceTest(Device* device, const Settings& settings)
      : m_device(device), m_settings(settings), m_is_cpu(kind_of(device) == "CPU") {
    if (m_settings.cuda == CudaUse::where_faster) {
      m_settings.cuda = CudaUse::always;
    }
  }

  /// Returns why the hook left a node to stock, if it did. Throws if a result is wrong.
  std::string compare() const {
    for (const auto& [shape, mask] : k_checked) {
      if (std::string obstacle = check_results(Sample(shape, mask, 1)); !obstacle.empty()) {
        return obstacle;
      }
    }
    // If this one alone is left to stock, the others still stand.
    check_results(unified_sample());
    if (!m_is_cpu) {
      check_race();
    }
    return {};
  }

  /// Returns a summary. Throws if the add-on must not be used.
  std::string run() const {
    const std::string name = ggml().backend_dev_name(m_device);
    say(name + ": " + ggml().backend_dev_description(m_device));
    if (const std::string obstacle = compare(); !obstacle.empty()) {
      return name + " runs stock attention because " + obstacle;
    }
    // Long enough to time, yet over in a second or two.
    Shape shape{.head_size = 256, .kv_heads = 2, .group = 8, .tokens = m_is_cpu ? 16 : 512, .keys = 4096};
    const double prefill = measure_speedup(shape);
    shape.tokens = 1;
    const double decode = measure_speedup(shape);
    return name + " attention at " + number(prefill) + " times stock's speed in prefill and " + number(decode) +
           " in decode" + (m_is_cpu ? " (" + std::string(m_settings.cpu_path.name) + ")" : ", used where faster");
  }

 private:
  /// Returns why the hook left the node to stock, if it did.
  std::string check_results(Sample sample) const {
    Trial trial(m_device, sample, 2);
    if (!trial.is_supported()) {
      return {};
    }
    if (const Tally& tally = trial.run_ours(m_settings); tally.nodes_taken() == 0) {
      return tally.reasons();
    }
    const std::vector<float> ours = trial.take_output();
    trial.run_stock();
    const std::vector<float> stock = trial.take_output();
    const double from_reference = relative_error(ours, sample.reference(Queries::rounded));
    const double from_stock = relative_error(ours, stock);
    const std::string name = describe(sample.shape) + (sample.cells.empty() ? "" : ", in a unified cache");
    if (m_settings.self_test) {
      const std::vector<float> truth = sample.reference(Queries::exact);
      say("  " + name + ": " + number(from_reference) + " from the reference, " + number(from_stock) + " from stock; " +
          number(relative_error(ours, truth)) + " from float64, and stock " + number(relative_error(stock, truth)));
    }
    if (from_reference > k_most_from_reference || from_stock > k_most_from_stock) {
      throw std::runtime_error("the results differ from stock's, for " + name);
    }
    return {};
  }

  /// The server will run stock's node by itself to time it, which must not upset this build either.
  void check_race() const {
    Settings racing = m_settings;
    racing.cuda = CudaUse::where_faster;
    const Sample sample({.head_size = 128, .kv_heads = 2, .group = 4, .tokens = 64, .keys = 256}, MaskKind::causal, 1);
    Trial trial(m_device, sample, 1);
    trial.run_ours(racing);
    const std::vector<float> raced = trial.take_output();
    trial.run_stock();
    if (relative_error(raced, trial.take_output()) > k_most_from_stock) {
      throw std::runtime_error("the results differ from stock's after a race with it");
    }
  }

  /// On one thread, which a busy machine disturbs least.
  double measure_speedup(const Shape& shape) const {
    Trial trial(m_device, Sample(shape, MaskKind::causal, 1), 1);
    const double speedup = best_time(k_timed_runs, [&] { trial.run_stock(); }) /
                           best_time(k_timed_runs, [&] { trial.run_ours(m_settings); });
    // A GPU decides shape by shape, as the server runs.
    if (m_is_cpu && speedup < 1) {
      throw std::runtime_error("stock is " + number(1 / speedup) + " times as fast, for " + describe(shape));
    }
    return speedup;
  }

  Device* m_device;
  Settings m_settings;
  bool m_is_cpu;
};

}  // namespace

std::string find_wrong_result(const Settings& settings) {
  try {
    for (Device* device : kernel_devices()) {
      DeviceTest(device, settings).compare();
    }
    return {};
  } catch (const std::exception& error) {
    return std::string("ggml ") + ggml().version() + " failed the self-test: " + error.what();
  }
}

bool run_self_test(const Settings& settings) {
  try {
    std::string summary = std::string("ggml ") + ggml().version();
    for (Device* device : kernel_devices()) {
      summary += "; " + DeviceTest(device, settings).run();
    }
    say("self-test passed: " + summary);
    return true;
  } catch (const std::exception& error) {
    say(std::string("self-test failed: ") + error.what());
    return false;
  }
}

}  // namespace tomeglot::addon
