#include "rig/plan/option_table.hpp"

#include <array>

namespace tomeglot {
namespace {

using Choices = ServerChoices;
using Options = ServerOptions;

constexpr auto k_option_rows = std::to_array<OptionRow>({
    {.key = "gpu_layers",
     .field = OptionField{&Choices::gpu_layers, &Options::gpu_layers},
     .range = {0, 999},
     .spellings = "--n-gpu-layers {}|--gpu-layers {}",
     .read_from = "-ngl --gpu-layers --n-gpu-layers",
     .is_tuned = true},
    {.key = "n_cpu_moe",
     .field = OptionField{&Choices::n_cpu_moe, &Options::n_cpu_moe},
     .range = {0, 999},
     .spellings = "--n-cpu-moe {}",
     .read_from = "-ncmoe --n-cpu-moe",
     .is_tuned = true},
    {.key = "load_mode", .field = OptionField{&Choices::load_mode, &Options::load_mode}},
    {.key = "slots",
     .field = OptionField{&Choices::slots, &Options::slots},
     .range = {1, 256},
     .spellings = "--parallel {}",
     .read_from = "-np --parallel",
     .server_default = "1",
     .is_tuned = true},
    {.key = "unified_cache",
     .field = OptionField{&Choices::unified_cache, &Options::unified_cache},
     .spellings = "--kv-unified",
     .is_tuned = true},
    {.key = "context",
     .field = OptionField{&Choices::context, &Options::context},
     .range = {256, 1 << 22},
     .spellings = "--ctx-size {}",
     .read_from = "-c --ctx-size",
     .is_tuned = true},
    {.key = "cache_type",
     .field = OptionField{&Choices::cache_type, &Options::cache_type},
     .spellings = "--cache-type-k {} --cache-type-v {}",
     .read_from = "-ctk --cache-type-k",
     .server_default = "f16",
     .is_tuned = true},
    {.key = "ubatch",
     .field = OptionField{&Choices::ubatch, &Options::ubatch},
     .range = {32, 16384},
     .spellings = "--ubatch-size {}",
     .read_from = "-ub --ubatch-size",
     .server_default = "512",
     .is_tuned = true},
    {.key = "mtp_depth",
     .field = OptionField{&Choices::mtp_depth, &Options::mtp_depth},
     .range = {0, 64},
     .spellings = "--spec-draft-n-max {}|--draft-max {}",
     .read_from = "--spec-draft-n-max --draft-max",
     .server_default = "3",
     .is_tuned = true},
    {.key = "mtp_gate",
     .field = OptionField{&Choices::mtp_gate, &Options::mtp_gate},
     .range = {0, 1},
     .spellings = "--spec-draft-p-min {}|--draft-p-min {}",
     .read_from = "--spec-draft-p-min --draft-p-min",
     .server_default = "0",
     .is_tuned = true},
    {.key = "ngram", .field = OptionField{&Choices::ngram, &Options::ngram}},
    {.key = "checkpoints",
     .field = OptionField{&Choices::checkpoints, &Options::checkpoints},
     .range = {0, 256},
     .spellings = "--ctx-checkpoints {}|--swa-checkpoints {}",
     .read_from = "-ctxcp --ctx-checkpoints --swa-checkpoints",
     .server_default = "32"},
    {.key = "prompt_cache_mib",
     .field = OptionField{&Choices::prompt_cache_mib, &Options::prompt_cache_mib},
     .range = {0, 1e7},
     .spellings = "--cache-ram {}",
     .read_from = "-cram --cache-ram",
     .server_default = "8192"},
    {.key = "threads", .field = OptionField<int64_t>{}, .range = {1, 1024}, .spellings = "--threads {}"},
    {.key = "addon", .field = OptionField<bool>{&Choices::addon}},
    {.key = "mtp_window", .field = OptionField{&Choices::mtp_window, &Options::mtp_window}, .range = {0, 1 << 20}},
});

}  // namespace

bool OptionRow::is_plain() const {
  return std::visit([](auto own) { return own.chosen == nullptr; }, field);
}

OptionValue OptionRow::blank() const {
  return std::visit([]<typename Value>(OptionField<Value> /*own*/) { return OptionValue(Value{}); }, field);
}

std::optional<OptionValue> OptionRow::chosen(const ServerChoices& choices) const {
  const auto get = [&](auto own) {
    return own.chosen ? std::optional<OptionValue>(choices.*own.chosen) : look_up(choices.plain, key);
  };
  return std::visit(get, field);
}

void OptionRow::choose(ServerChoices& choices, const std::optional<OptionValue>& value) const {
  const auto set = [&]<typename Value>(OptionField<Value> own) {
    if (own.chosen) {
      choices.*own.chosen = value ? std::optional(std::get<Value>(*value)) : std::nullopt;
    } else if (value) {
      choices.plain[key] = *value;
    } else {
      choices.plain.erase(key);
    }
  };
  std::visit(set, field);
}

std::optional<OptionValue> OptionRow::planned(const ServerOptions& options) const {
  const auto get = [&](auto own) {
    return own.planned ? std::optional<OptionValue>(options.*own.planned) : look_up(options.plain, key);
  };
  return std::visit(get, field);
}

std::span<const OptionRow> option_table() {
  return k_option_rows;
}

std::string option_text(const OptionValue& value) {
  const auto text = [](const auto& own) {
    if constexpr (requires { names_of(own); }) {
      return std::string(names_of(own)[own]);
    } else {
      return fmt::format("{}", own);
    }
  };
  return std::visit(text, value);
}

}  // namespace tomeglot
