#pragma once

#include <map>
#include <optional>

#include "platform/files.hpp"
#include "rig/machine/devices.hpp"

namespace tomeglot {

/// The llama.cpp that we fetch or build. The release 1.0.0 has no archives of its own, and names this build for them.
constexpr std::string_view k_pinned_release = "b12359";

/// It looks only in the request itself, so a reply does not depend on the requests before it.
constexpr std::string_view k_ngram_drafter = "ngram-simple";

/// What one llama-server binary can do. It is asked, because its version number tells nothing.
struct ServerBuild {
  fs::path program = "llama-server";
  std::vector<std::string> subcommand;  ///< "serve", if the program is `llama`
  bool found = false;                   ///< if not, it stands for a current build, which accepts and loads everything
  std::map<std::string, std::string> help;  ///< for each spelling of each flag
  std::vector<Device> devices;
  std::string system_info;  ///< the line of its log that lists what it was compiled for
  std::string config_file;  ///< a config.ini that it reads, and that we cannot keep from it

  /// With a `value`, the flag's help must mention that too.
  bool accepts(const std::string& flag, std::string_view value = {}) const;
  bool can_draft_ngrams() const { return accepts("--spec-type", k_ngram_drafter); }
  bool can_draft() const { return accepts("--spec-type", "draft-mtp"); }
  bool has_cuda() const { return std::ranges::any_of(devices, &Device::is_cuda); }
  bool ignores_mtp_gate() const;

  /// ik_llama.cpp has the flag, and would leave a server open that was given only the variable.
  bool ignores_key_variable() const { return found && accepts("--api-key") && !accepts("--api-key", "LLAMA_API_KEY"); }

  /// Builds from before June 2026 keep room for the logits of a whole micro-batch, and for a mask in two precisions.
  /// No flag came with that change, so a later flag stands in for it, which errs on the safe side.
  bool has_small_buffers() const { return accepts("--load-mode"); }

  /// Whether attention over a unified cache can skip the cells of other slots. Again a flag of that time stands in.
  bool has_row_lists() const { return accepts("--kv-unified-per-slot"); }

  /// No flag reveals it, so this is a trial load of an empty model. It takes a moment.
  bool knows_architecture(const std::string& architecture) const;
};

/// Throws if `program` does not run, or is not a llama-server.
ServerBuild probe_build(const fs::path& program, const Hardware& hardware);

/// Why this build would run on the CPU, or crash, instead of using the GPU.
std::optional<std::string> why_unfit(const ServerBuild& build, const Gpu& gpu);

/// The commands, one a line, that build a llama-server for these GPUs into `folder`/bin. With none, for the CPU.
std::string steps_to_get_server(const std::vector<Gpu>& gpus, const fs::path& folder);

}  // namespace tomeglot
