#include "preload/process.hpp"

#include <cerrno>
#include <cstdlib>
#include <stdexcept>

#include "check/self_test.hpp"
#include "host/compatibility.hpp"
#include "host/say.hpp"

namespace tomeglot::addon {

namespace {

constexpr int k_bad_usage = 2;

Settings read_settings_or_exit() {
  try {
    return read_settings();
  } catch (const std::invalid_argument& error) {
    say(error.what());
    std::_Exit(k_bad_usage);
  }
}

void report_at_exit() {
  if (process().tally.graphs() > 0) {
    say(process().tally.report());
  }
}

Process* start() {
  // Never destroyed, as the host may free its own objects after ours would have gone.
  auto* started = new Process{.settings = read_settings_or_exit()};
  Settings& settings = started->settings;
  std::string incompatibility = find_incompatibility(settings.versions);
  if (settings.self_test) {
    if (!incompatibility.empty()) {
      say("self-test failed: " + incompatibility);
    }
    std::_Exit(incompatibility.empty() && run_self_test(settings) ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  const bool needs_check = settings.versions == Versions::checked && is_newer_than_known();
  if (incompatibility.empty() && needs_check) {
    incompatibility = find_wrong_result(settings);
  }
  if (!incompatibility.empty()) {
    say("WARNING: running stock, because " + incompatibility);
    return started;
  }
  started->is_active = true;
  say(std::string("loaded into ggml ") + ggml().version() +
      (needs_check ? ", which is new to the add-on and passed the self-test's comparisons" : ""));
  if (settings.mtp_window > 0 && !suits_mtp_window()) {
    say("WARNING: the MTP window does not work with this version, so the head reads whole prompts");
    settings.mtp_window = 0;
  }
  std::atexit(report_at_exit);
  return started;
}

/// A static build never calls the add-on, so this is the only chance to say so. Shells and other programs that merely
/// inherit LD_PRELOAD are passed over.
[[gnu::constructor]] void warn_of_static_build() {
  if (std::string_view(program_invocation_short_name).starts_with("llama-") && find_in_host("ggml_init") == nullptr) {
    say("WARNING: running stock, because this llama.cpp is linked statically");
  }
}

}  // namespace

Process& process() {
  static Process* const the_process = start();
  return *the_process;
}

}  // namespace tomeglot::addon
