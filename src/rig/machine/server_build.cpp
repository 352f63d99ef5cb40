#include "rig/machine/server_build.hpp"

#include <algorithm>

#include "platform/process.hpp"
#include "rig/models/gguf.hpp"
#include "rig/plan/launch.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Generous, as a CUDA build wakes every GPU before it says anything.
constexpr Seconds k_patience{120};

std::string ask(const ServerBuild& build, const std::vector<std::string>& arguments, const Environment& added = {}) {
  Command command{path_text(build.program), build.subcommand,
                  environment_for({.environment = added}, current_environment())};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  const auto reply = capture(command, k_patience);
  if (!reply) {
    throw Error("{} {}", path_text(build.program), reply.error());
  }
  // Windows gives a program that it cannot load no chance to speak.
  return reply->output + "\n" + reply->errors + (reply->exit.code < 0 ? "(it " + reply->exit.describe() + ")" : "");
}

/// The log of a server that fails to load a model, which takes it no time.
std::string load_empty_model(const ServerBuild& build, const std::string& architecture, const Environment& added = {}) {
  const ScratchFolder scratch;
  const fs::path path = scratch.file("empty.gguf");
  append_to_file(path, empty_gguf(architecture));
  std::vector<std::string> arguments{"--model", path_text(path), "--host", "127.0.0.1", "--port", "0"};
  if (build.accepts("--verbosity")) {
    // Current builds tell what they were compiled for from level 4 on, and which GPUs are integrated at 5.
    arguments.insert(arguments.end(), {"--verbosity", "5"});
  }
  // It does not flush its log when it exits, so on a busy machine the end is often lost.
  std::string log;
  for (int tries = 0; tries < 10 && !contains(log, "error loading model"); ++tries) {
    log += ask(build, arguments, added);
  }
  return log;
}

/// So that CUDA lists these GPUs in this order, and not the fastest first.
Environment in_order_of(const Hardware& hardware) {
  const std::vector<Gpu>& gpus = hardware.gpus;
  if (gpus.empty() || gpus.front().uuid.empty()) {
    return {};
  }
  // CUDA lists nothing after a GPU that it cannot drive.
  std::vector<Gpu> ordered = gpus;
  std::ranges::stable_sort(ordered, {}, &Gpu::predates_cuda_12);
  return {{"CUDA_VISIBLE_DEVICES", join(ordered, ",", &Gpu::uuid)}};
}

/// An option's line starts with its spellings, which ik_llama.cpp indents a little. Its help is indented much more.
std::map<std::string, std::string> parse_help(std::string_view text) {
  constexpr size_t k_most_indent = 16;
  std::map<std::string, std::string> help;
  std::vector<std::string> spellings;
  for (const std::string_view line : split_lines(text)) {
    if (line.find_first_not_of(' ') < k_most_indent && trim(line).starts_with('-') && !trim(line).starts_with("- ")) {
      spellings.clear();
      for (const std::string_view word : split(line, ' ')) {
        if (word.starts_with('-')) {
          spellings.emplace_back(word.substr(0, word.find(',')));
        } else if (!word.empty() && !word.ends_with(',')) {  // "-ctx-ckpt N, --ctx-checkpoints N"
          break;
        }
      }
    }
    for (const std::string& spelling : spellings) {
      help[spelling] += std::string(trim(line)) + " ";
    }
  }
  std::erase_if(help, [](const auto& option) { return contains(option.second, "has been removed"); });
  return help;
}

/// The official builds take these from the system, and a small installation may lack them.
std::string_view hint_for_missing_library(std::string_view complaint) {
  return contains(complaint, "libgomp")                               ? ". Install that with: sudo apt install libgomp1"
         : contains_any(complaint, {"libssl.so.3", "libcrypto.so.3"}) ? ". Install that with: sudo apt install libssl3"
                                                                      : "";
}

/// What follows `label`, up to `end`.
std::string_view text_after(std::string_view text, std::string_view label, char end) {
  const size_t found = text.find(label);
  text = found == std::string_view::npos ? "" : text.substr(found + label.size());
  return trim(text.substr(0, text.find(end)));
}

bool has_word(std::string_view text, std::string_view word) {
  const auto is_border = [&](size_t at) {
    return at >= text.size() || contains(" ,|[]{}<>'\":()", text.substr(at, 1));
  };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (is_border(at - 1) && is_border(at + word.size())) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool ServerBuild::accepts(const std::string& flag, std::string_view value) const {
  const auto option = help.find(flag);
  return !found || (option != help.end() && (value.empty() || has_word(option->second, value)));
}

bool ServerBuild::ignores_mtp_gate() const {
  // The builds that are known to ignore it are those from before its default changed.
  return found && accepts("--spec-draft-p-min", "0.75");
}

bool ServerBuild::knows_architecture(const std::string& architecture) const {
  return !found || !contains(load_empty_model(*this, architecture), "unknown model architecture");
}

ServerBuild probe_build(const fs::path& program, const Hardware& hardware) {
  ServerBuild build{.program = program, .found = true};
  std::string help = ask(build, {"--help"});
  if (contains(help, "<command>") && has_word(help, "serve")) {
    build.subcommand = {"serve"};
    help = ask(build, {"--help"});
  }
  build.help = parse_help(help);
  if (!build.accepts("--model") || !build.accepts("--port")) {
    const std::string_view said = trim(help).substr(0, std::min<size_t>(trim(help).find('\n'), 500));
    throw InputError("{} does not answer --help like a llama-server. It said: {}{}", path_text(program),
                     said.empty() ? "nothing" : said, hint_for_missing_library(said));
  }
  const Environment order = in_order_of(hardware);
  const std::string log = load_empty_model(build, "llama", order);
  build.devices = read_devices(build.accepts("--list-devices") ? ask(build, {"--list-devices"}, order) : "", log);
  build.system_info = text_after(log, "system_info: ", '\n');
  build.config_file = text_after(log, "using config file: ", '\n');
  return build;
}

std::optional<std::string> why_unfit(const ServerBuild& build, const Gpu& gpu) {
  if (!build.found) {
    return "there is no llama-server";
  }
  // Code for an older generation can be compiled again by the driver. Code for a newer one cannot.
  const std::string_view generations = text_after(build.system_info, "ARCHS = ", '|');
  const auto is_newer = [&](std::string_view generation) {
    return parse_number<int64_t>(generation).value_or(0) / 10 > gpu.compute_capability;
  };
  if (gpu.compute_capability > 0 && std::ranges::all_of(split(generations, ','), is_newer)) {
    return fmt::format("{} has CUDA code for {} only, and {} needs {}0", path_text(build.program), generations,
                       gpu.label(), gpu.compute_capability);
  }
  if (gpu.is_only_on_the_bus || (!build.has_cuda() && gpu.device.empty())) {
    return fmt::format("{} does not see {}, so it would run on the CPU", path_text(build.program), gpu.label());
  }
  return std::nullopt;
}

}  // namespace tomeglot
