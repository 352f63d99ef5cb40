#include <algorithm>

#include "rig/doctor/each_group.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void examine_fit(Patient& patient) {
  for (Card card : patient.cards()) {
    if (patient.hardware.described) {
      card.device = "elsewhere";  // the build cannot see a card that is not here, but its code can still be judged
    }
    if (const auto why = why_unfit(patient.build, card)) {
      patient.advice.push_back({"unfit-build", Severity::fault, *why + ".", k_build_anew});
      return;
    }
    if (!card.uuid.empty() && !patient.build.has_cuda()) {
      patient.advice.push_back(
          {"no-cuda", Severity::note,
           fmt::format("This llama-server drives {} as {}. CUDA is usually faster.", card.label(), card.device),
           k_build_anew});
      return;
    }
  }
}

}  // namespace

void examine_build(Patient& patient) {
  const ServerBuild& build = patient.build;
  if (!build.found) {
    patient.advice.push_back({"no-llama-server", Severity::fault, "There is no llama-server on PATH.", k_build_anew});
    return;
  }
  examine_fit(patient);

  if (patient.hardware.has_avx2 && contains(build.system_info, "CPU : ") && !contains(build.system_info, "AVX2 = 1")) {
    const auto uses_cpu = [](const PlannedServer& server) { return !server.options.is_all_on_cards(); };
    const bool matters = patient.cards().empty() || std::ranges::any_of(patient.plan.servers, uses_cpu);
    patient.advice.push_back(
        {"no-avx2", matters ? Severity::slow : Severity::note,
         fmt::format("{} was built without AVX2, which this CPU has. Whatever runs on the CPU, experts in "
                     "RAM included, is several times slower for it.",
                     build.program.string()),
         k_build_anew});
  }
  for (const PlannedServer& server : patient.plan.servers) {
    const ModelShape& model = server.model.main;
    if (!build.knows_architecture(model.architecture)) {
      patient.advice.push_back(
          {"unknown-architecture", Severity::fault,
           fmt::format("This llama-server cannot load {}, as it does not know the architecture {}.",
                       model.file.string(), model.architecture),
           k_build_anew});
    }
  }
}

}  // namespace tomeglot
