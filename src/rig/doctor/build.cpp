#include <algorithm>

#include "platform/system.hpp"
#include "rig/doctor/each_group.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void examine_fit(Diagnosis& diagnosis) {
  std::vector<Gpu> gpus = gpus_to_use(diagnosis.plan, diagnosis.profile, diagnosis.hardware);
  std::ranges::sort(gpus, {}, &Gpu::index);
  for (Gpu& gpu : gpus) {
    if (diagnosis.hardware.described) {
      gpu.device = "elsewhere";  // the build cannot see a GPU that is not here, but its code can still be judged
    }
    if (const auto why = why_unfit(diagnosis.build, gpu)) {
      diagnosis.advice.push_back({"unfit-build", Severity::fault, *why + ".", k_build_anew});
      return;
    }
    if (!gpu.uuid.empty() && !diagnosis.build.has_cuda()) {
      diagnosis.advice.push_back(
          {"no-cuda", Severity::note,
           fmt::format("This llama-server drives {} as {}. CUDA is usually faster.", gpu.label(), gpu.device),
           k_build_anew});
      return;
    }
  }
}

}  // namespace

void examine_build(Diagnosis& diagnosis) {
  const ServerBuild& build = diagnosis.build;
  if (runs_on_windows() && !diagnosis.hardware.described) {
    diagnosis.advice.push_back({"addon-for-linux", Severity::note,
                                "The add-on for faster attention is for Linux. Here llama.cpp uses its own attention.",
                                "Nothing is needed. All else works as on Linux."});
  }
  if (!build.found) {
    diagnosis.advice.push_back({"no-llama-server", Severity::fault, "There is no llama-server on PATH.", k_build_anew});
    return;
  }
  examine_fit(diagnosis);
  if (!build.config_file.empty()) {
    diagnosis.advice.push_back(
        {"system-config", Severity::note,
         fmt::format("llama-server takes from {} whatever the plan does not set.", build.config_file),
         runs_on_windows() ? "Rename that file while the rig runs."
                           : "Move that file to ~/.config/llama.cpp/, where it does not reach the rig's servers."});
  }

  if (diagnosis.hardware.has_avx2 && contains(build.system_info, "CPU : ") &&
      !contains(build.system_info, "AVX2 = 1")) {
    const auto uses_cpu = [](const PlannedServer& server) { return !server.options.is_all_on_gpus(); };
    const bool matters = gpus_to_use(diagnosis.plan, diagnosis.profile, diagnosis.hardware).empty() ||
                         std::ranges::any_of(diagnosis.plan.servers, uses_cpu);
    diagnosis.advice.push_back(
        {"no-avx2", matters ? Severity::slow : Severity::note,
         fmt::format("{} was built without AVX2, which this CPU has. Whatever runs on the CPU, experts in "
                     "RAM included, is several times slower for it.",
                     path_text(build.program)),
         k_build_anew});
  }
  for (const PlannedServer& server : diagnosis.plan.servers) {
    const ModelShape& model = server.model.main;
    if (!build.knows_architecture(model.architecture)) {
      diagnosis.advice.push_back(
          {"unknown-architecture", Severity::fault,
           fmt::format("This llama-server cannot load {}, as it does not know the architecture {}.",
                       path_text(model.file), model.architecture),
           k_build_anew});
    }
  }
}

}  // namespace tomeglot
