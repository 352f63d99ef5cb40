#include <algorithm>

#include "platform/process.hpp"
#include "platform/shell_words.hpp"
#include "rig/plan/option_table.hpp"
#include "serving/check_up.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_head_flags = "-md --model-draft --spec-draft-model";

class Line {
 public:
  explicit Line(std::vector<std::string> words) : m_words(std::move(words)) {}

  bool has(std::string_view spellings) const { return last_of(spellings) != m_words.rend(); }

  /// Empty if the flag is not there.
  std::string value(std::string_view spellings) const {
    const auto flag = last_of(spellings);
    if (flag == m_words.rbegin() && flag != m_words.rend()) {
      throw InputError("--launch: {} has no value", *flag);
    }
    return flag == m_words.rend() ? "" : *(flag - 1);
  }

 private:
  std::vector<std::string>::const_reverse_iterator last_of(std::string_view spellings) const {
    return std::find_if(m_words.rbegin(), m_words.rend(),
                        [&](const std::string& word) { return !word.empty() && is_one_of(word, spellings); });
  }

  std::vector<std::string> m_words;
};

std::string load_mode_of(const Line& line) {
  const std::string mode = line.value("-lm --load-mode");
  if (line.has("--mlock") || contains(mode, "mlock")) {
    return "mlock";
  }
  return line.has("--no-mmap") || mode == "none" || mode == "dio" ? "read" : "mmap";
}

/// llama-server's words for "all" and "no limit", and the caches that are nearest to ours in size.
std::string in_our_words(std::string_view key, const std::string& value) {
  if (key == "gpu_layers" && (value == "all" || parse_number<int64_t>(value) > k_all_layers)) {
    return std::to_string(k_all_layers);
  }
  if (key == "slots" && parse_number<int64_t>(value).value_or(1) < 1) {
    return "1";  // the server's own choice takes about the memory of one
  }
  if ((key == "gpu_layers" && value == "-1") || (key == "context" && value == "0")) {
    return "auto";
  }
  if (key == "cache_type" && !k_cache_types.parse(value)) {
    return is_one_of(value, "bf16 f32") ? "f16" : is_one_of(value, "q4_1 iq4_nl q5_0 q5_1") ? "q4_0" : value;
  }
  return key == "prompt_cache_mib" && value == "-1" ? "10000000" : value;
}

}  // namespace

RawSettings read_launch_line(std::string_view text) {
  const auto words = split_shell_words(text);
  if (!words) {
    throw InputError("--launch: a quotation mark is not closed");
  }
  RawSettings settings;
  const auto set = [&](const std::string& key, const std::string& value) {
    settings["rig." + key] = {{value}, "--launch"};
  };
  for (const std::string& word : *words) {
    const std::string_view visible = "CUDA_VISIBLE_DEVICES=";
    if (word.starts_with(visible) && is_ascii_digit(word[visible.size()])) {
      set("cards", word.substr(visible.size()));
    } else if (path_text(program_file(to_path(word))).ends_with(path_text(program_file("/llama-server"))) &&
               fs::exists(to_path(word))) {
      set("llama_server", word);
    }
  }
  const Line line(*words);
  const auto take = [&](std::string_view key, std::string_view flags, std::string_view otherwise = {}) {
    if (const std::string value = line.value(flags); !value.empty() || !otherwise.empty()) {
      set(std::string(key), value.empty() ? std::string(otherwise) : in_our_words(key, value));
    }
  };
  take("models", "-m --model");
  take("translator.mtp_model", k_head_flags);
  for (const OptionRow& row : option_table()) {
    take(row.key, row.read_from, row.server_default);
  }
  if (!settings.contains("rig.models")) {
    throw InputError("--launch: expected a llama-server command that names its model with -m");
  }
  const int64_t slots = parse_number<int64_t>(settings["rig.slots"].values.front()).value_or(1);
  if (const auto whole = parse_number<int64_t>(line.value("-c --ctx-size")); whole && *whole > 0) {
    set("context", std::to_string(*whole / slots));
  }
  set("unified_cache", slots > 1 && line.has("-kvu --kv-unified") ? "true" : "false");
  set("load_mode", load_mode_of(line));
  if (line.value("-ctv --cache-type-v") == "q4_0") {
    set("cache_type", "q4_0");
  }
  set("ngram", contains(line.value("--spec-type"), "ngram") ? "true" : "false");
  if (!contains(line.value("--spec-type"), "draft-mtp")) {
    set("mtp_depth", "0");
  } else {
    set("translator.mtp_model", line.value(k_head_flags));
  }
  // Once the layers are given, llama-server moves no experts by itself.
  if (line.has("-cmoe --cpu-moe")) {
    set("n_cpu_moe", "999");
  } else if (settings.contains("rig.gpu_layers") && !settings.contains("rig.n_cpu_moe") &&
             !line.has("-ot --override-tensor")) {
    set("n_cpu_moe", "0");
  }
  if (settings.contains("rig.gpu_layers") && settings["rig.gpu_layers"].values.front() == "0") {
    set("cpu_only", "true");
  }
  return settings;
}

}  // namespace tomeglot
