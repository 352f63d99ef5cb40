#pragma once

#include <map>
#include <variant>

#include "llm/chat.hpp"
#include "platform/files.hpp"
#include "rig/machine/hardware.hpp"
#include "util/strings.hpp"

namespace tomeglot {

enum class CacheType { f16, q8_0, q4_0 };
constexpr Names<CacheType, 3> k_cache_types{{"f16", "q8_0", "q4_0"}};

/// `read` copies the weights into memory. `mlock` does too, and keeps them out of swap.
enum class LoadMode { mmap, read, mlock };
constexpr Names<LoadMode, 3> k_load_modes{{"mmap", "read", "mlock"}};

constexpr int64_t k_all_layers = 999;

using OptionValue = std::variant<int64_t, double, bool, std::string, LoadMode, CacheType>;

/// The options that go to llama-server just as they were set, by their keys in option_table.cpp.
using PlainOptions = std::map<std::string_view, OptionValue>;

/// How a server works on several requests at once.
struct Batching {
  int64_t slots = 1;
  int64_t mtp_depth = 0;
  bool is_unified = false;
};

/// "4 slots and MTP"
inline std::string describe(const Batching& batching) {
  return fmt::format("{}{}{}", count_of(batching.slots, "slot"), batching.is_unified ? " in a unified cache" : "",
                     batching.mtp_depth > 0 ? " and MTP" : "");
}

/// All that is chosen for one llama-server, apart from how any build spells it.
struct ServerOptions {
  fs::path model;
  fs::path mtp_model;      ///< a head in a file of its own; not loaded while `mtp_depth` is 0
  fs::path chat_template;  ///< empty takes the model's own

  std::vector<Gpu> gpus;             ///< with none, it runs on the CPU
  std::vector<int64_t> layer_split;  ///< how many layers each GPU takes, if there are several; the output is one
  int64_t gpu_layers = k_all_layers;
  int64_t n_cpu_moe = 0;  ///< the experts of this many layers stay in RAM
  LoadMode load_mode = LoadMode::mmap;

  int64_t slots = 1;
  int64_t context = 65536;  ///< of each slot
  bool unified_cache = false;
  CacheType cache_type = CacheType::q8_0;
  int64_t ubatch = 512;
  int64_t mtp_depth = 0;  ///< tokens drafted at a time; 0 turns MTP off
  double mtp_gate = 0;    ///< drafting stops at a token less likely than this
  bool ngram = false;     ///< draft by copying from the prompt, before MTP is asked
  int64_t checkpoints = 0;
  int64_t prompt_cache_mib = 0;
  PlainOptions plain;
  Sampling sampling;

  fs::path addon;          ///< the library to preload; empty runs stock
  int64_t mtp_window = 0;  ///< with the add-on, the MTP head reads only this much of a prompt; 0 for all

  std::string host = "127.0.0.1";
  int64_t port = 0;  ///< 0 is for whoever starts it to replace with a free one
  std::string key;
  std::vector<std::string> extra_arguments;

  bool is_all_on_gpus() const { return !gpus.empty() && n_cpu_moe == 0 && gpu_layers == k_all_layers; }
  Batching batching() const { return {slots, mtp_depth, unified_cache}; }
};

/// One of a planned server's `ways`, with the sampling, add-on and address that the server has been given since.
inline ServerOptions run_as(ServerOptions way, const ServerOptions& given) {
  way.sampling = given.sampling;
  way.addon = given.addon;
  way.mtp_window = given.mtp_window;
  way.host = given.host;
  way.port = given.port;
  way.key = given.key;
  return way;
}

/// What a flag is there for. The planner gives a reason for each.
enum class Topic {
  model,
  placement,
  experts,
  load_mode,
  context,
  cache_type,
  ubatch,
  mtp,
  mtp_gate,
  checkpoints,
  prompt_cache,
  slots,
  context_shift,
  chat_template,
  sampling,
  plain,
  address,
  extra,
  addon
};
constexpr Names<Topic, 19> k_topics{{"model", "placement", "experts", "load_mode", "context", "cache_type", "ubatch",
                                     "mtp", "mtp_gate", "checkpoints", "prompt_cache", "slots", "context_shift",
                                     "chat_template", "sampling", "plain", "address", "extra", "addon"}};

}  // namespace tomeglot
