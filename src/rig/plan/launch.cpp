#include "rig/plan/launch.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "platform/shell_words.hpp"
#include "platform/system.hpp"
#include "rig/plan/option_table.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_key_variable = "LLAMA_API_KEY";
constexpr std::string_view k_preload_variable = "LD_PRELOAD";

constexpr Names<LoadMode, 3> k_load_spellings{
    {"--load-mode mmap|--mmap", "--load-mode none|--no-mmap", "--load-mode mlock|--no-mmap --mlock"}};

/// 2 if the build's help has all of it, 1 if it has only the flags, else 0.
int support_for(std::string_view way, const ServerBuild& build) {
  int support = 2;
  std::string flag;
  for (const std::string_view word : split(way, ' ')) {
    if (word.starts_with("--")) {
      flag = word;
      support = build.accepts(flag) ? support : 0;
    } else if (word != "{}" && !build.accepts(flag, word)) {
      support = std::min(support, 1);
    }
  }
  return support;
}

/// Takes the way of `spellings` that the build supports best, and of equals the first. Nothing if it supports none.
std::vector<std::string> spell(std::string_view spellings, std::string_view value, const ServerBuild& build) {
  const auto support = [&](std::string_view way) { return support_for(way, build); };
  const std::string_view best = std::ranges::max(split(spellings, '|'), {}, support);
  std::vector<std::string> words;
  if (support(best) > 0) {
    for (const std::string_view word : split(best, ' ')) {
      words.emplace_back(word == "{}" ? value : word);
    }
  }
  return words;
}

const OptionRow& row_of(std::string_view key) {
  return *std::ranges::find(option_table(), key, &OptionRow::key);
}

struct Speller {
  const ServerOptions& options;
  const ServerBuild& build;
  std::map<Topic, std::vector<std::string>> spelled;

  template <typename Value = std::string_view>
  void add(Topic topic, std::string_view spellings, const Value& value = {}) {
    add_words(topic, spell(spellings, fmt::format("{}", value), build));
  }

  void add_option(Topic topic, std::string_view key) { add_words(topic, spell_option(key, options, build)); }

  void add_words(Topic topic, const std::vector<std::string>& words) {
    spelled[topic].insert(spelled[topic].end(), words.begin(), words.end());
  }
};

bool is_pinned_by_cuda(const ServerOptions& options) {
  return !options.gpus.empty() && options.gpus.front().device.empty();
}

void spell_placement(Speller& speller, const ServerOptions& options, const ServerBuild& build) {
  std::vector<std::string> devices;
  devices.reserve(options.gpus.size());
  for (const Gpu& gpu : options.gpus) {
    devices.push_back(gpu.device.empty() ? fmt::format("CUDA{}", devices.size()) : gpu.device);
  }
  speller.add(Topic::placement, row_of("gpu_layers").spellings, devices.empty() ? 0 : options.gpu_layers);
  // A build with a second back end would see the other GPUs through that one.
  if (!is_pinned_by_cuda(options) || (build.has_cuda() && !std::ranges::all_of(build.devices, &Device::is_cuda))) {
    speller.add(Topic::placement, "--device {}", devices.empty() ? "none" : join(devices, ","));
  }
  if (devices.size() > 1) {
    speller.add(Topic::placement, "--tensor-split {}", fmt::to_string(fmt::join(options.layer_split, ",")));
  }
  if (build.accepts("--fit", "off")) {  // in ik_llama.cpp it is a switch, and off unless given
    speller.add(Topic::placement, "--fit off");
  }
  if (options.n_cpu_moe > 0) {
    speller.add_option(Topic::experts, "n_cpu_moe");
  }
  speller.add(Topic::load_mode, k_load_spellings[options.load_mode]);
}

void spell_speculation(Speller& speller, const ServerOptions& options, const ServerBuild& build) {
  std::vector<std::string> drafters;
  if (options.mtp_depth > 0 && build.can_draft()) {
    drafters.emplace_back("draft-mtp");
    if (!options.mtp_model.empty()) {
      speller.add(Topic::mtp, "--model-draft {}|--spec-draft-model {}", path_text(options.mtp_model));
    }
    speller.add_option(Topic::mtp, "mtp_depth");
    speller.add_option(Topic::mtp_gate, "mtp_gate");
  }
  if (options.ngram && build.can_draft_ngrams()) {
    drafters.emplace_back(k_ngram_drafter);
  }
  if (!drafters.empty()) {
    speller.add(Topic::mtp, "--spec-type {}", join(drafters, ","));
  }
}

void spell_sampling(Speller& speller, const Sampling& sampling) {
  speller.add(Topic::sampling, "--temp {}", sampling.temperature);
  speller.add(Topic::sampling, "--top-k {}", sampling.top_k);
  speller.add(Topic::sampling, "--top-p {}", sampling.top_p);
  speller.add(Topic::sampling, "--min-p {}", sampling.min_p);
  speller.add(Topic::sampling, "--repeat-penalty {}", sampling.repeat_penalty);
  speller.add(Topic::sampling, "--repeat-last-n {}", sampling.repeat_last_n);
  speller.add(Topic::sampling, "--presence-penalty {}", sampling.presence_penalty);
}

}  // namespace

std::vector<std::string> spell_option(std::string_view key, const ServerOptions& options, const ServerBuild& build) {
  const OptionRow& row = row_of(key);
  const OptionValue value = row.planned(options).value();
  return value == OptionValue(false) ? std::vector<std::string>() : spell(row.spellings, option_text(value), build);
}

std::map<Topic, std::vector<std::string>> spell_options(const ServerOptions& options, const ServerBuild& build) {
  constexpr int64_t k_default_batch = 2048;
  Speller speller{options, build};
  speller.add(Topic::model, "--model {}", path_text(options.model));
  spell_placement(speller, options, build);
  speller.add(Topic::context, row_of("context").spellings, options.slots * options.context);
  speller.add(Topic::context, "--predict {}", std::min<int64_t>(options.context / 2, 32768));
  speller.add(Topic::cache_type, "--flash-attn on|--flash-attn");
  speller.add_option(Topic::cache_type, "cache_type");
  if (options.ubatch > k_default_batch) {
    speller.add(Topic::ubatch, "--batch-size {}", options.ubatch);
  }
  speller.add_option(Topic::ubatch, "ubatch");
  spell_speculation(speller, options, build);
  speller.add_option(Topic::checkpoints, "checkpoints");
  if (options.checkpoints > 0) {
    speller.add(Topic::checkpoints, "--checkpoint-min-step {}", 1024);
  }
  speller.add_option(Topic::prompt_cache, "prompt_cache_mib");
  speller.add_option(Topic::slots, "slots");
  speller.add(Topic::slots, "--threads-http {}", options.slots + 3);
  if (options.unified_cache) {
    speller.add_option(Topic::slots, "unified_cache");
    speller.add(Topic::slots, "--kv-unified-per-slot {}", options.context);
  }
  speller.add(Topic::context_shift, "--no-context-shift");
  speller.add(Topic::chat_template, "--jinja");
  if (!options.chat_template.empty()) {
    speller.add(Topic::chat_template, "--chat-template-file {}", path_text(options.chat_template));
  }
  speller.add(Topic::chat_template, "--reasoning off|--reasoning-budget 0");
  spell_sampling(speller, options.sampling);
  for (const auto& [key, value] : options.plain) {
    speller.add_option(Topic::plain, key);
  }
  speller.add(Topic::address, "--host {}", options.host);
  speller.add(Topic::address, "--port {}", options.port);
  speller.add_words(Topic::extra, options.extra_arguments);
  return std::move(speller.spelled);
}

Launch make_launch(const ServerOptions& options, const ServerBuild& build) {
  Launch launch{.program = build.program, .arguments = build.subcommand};
  for (const auto& [topic, words] : spell_options(options, build)) {
    launch.arguments.insert(launch.arguments.end(), words.begin(), words.end());
  }
  if (is_pinned_by_cuda(options)) {
    const auto name_of = [](const Gpu& gpu) { return gpu.uuid.empty() ? std::to_string(gpu.index) : gpu.uuid; };
    launch.environment["CUDA_VISIBLE_DEVICES"] = join(options.gpus, ",", name_of);
    if (options.gpus.front().uuid.empty()) {
      launch.environment["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID";  // so that CUDA counts as nvidia-smi does
    }
  }
  if (!options.addon.empty()) {
    launch.environment.emplace(k_preload_variable, path_text(options.addon));
    if (options.mtp_window > 0) {
      launch.environment["TOMEGLOT_ADDON_MTP_WINDOW"] = std::to_string(options.mtp_window);
    }
  }
  if (!options.key.empty()) {
    launch.environment.emplace(k_key_variable, options.key);
    launch.needs_key_flag = build.ignores_key_variable();
  }
  return launch;
}

Environment environment_for(const Launch& launch, Environment inherited) {
  std::erase_if(inherited, [](const auto& variable) {
    return variable.first.starts_with("LLAMA_ARG_") || variable.first == k_key_variable;
  });
  // No flag turns that file off. Drivers and wrapper scripts use the folder too, so it is hidden only if need be.
  if (std::error_code ignored; fs::exists(user_folders(inherited).config / "llama.cpp/config.ini", ignored)) {
    inherited["XDG_CONFIG_HOME"] = path_text(null_device());
  }
  for (const auto& [name, value] : launch.environment) {
    std::string& variable = inherited[name];
    variable = name == k_preload_variable && !variable.empty() ? fmt::format("{}:{}", variable, value) : value;
  }
  return inherited;
}

Launch without_key(Launch launch) {
  launch.environment.erase(std::string(k_key_variable));
  return launch;
}

std::string shell_line(const Launch& launch) {
  constexpr std::string_view k_own_key = "TOMEGLOT_RIG_KEY";
  std::vector<std::string> words;
  for (const auto& [name, value] : launch.environment) {
    words.push_back(name == k_key_variable ? shell_copy(name, k_own_key) : shell_assignment(name, value));
  }
  words.push_back(shell_word(native_text(launch.program)));
  words.push_back(shell_words(launch.arguments));
  if (launch.needs_key_flag) {
    words.push_back("--api-key " + shell_variable(k_own_key));
  }
  return join(words, " ");
}

}  // namespace tomeglot
