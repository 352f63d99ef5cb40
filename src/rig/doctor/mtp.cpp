#include "rig/doctor/each_group.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void examine_head(const PlannedServer& server, Diagnosis& diagnosis) {
  const ModelFiles& model = server.model;
  const std::string name = path_text(model.main.file);
  const bool is_asked_for = diagnosis.profile.choices_for(server.roles).mtp_depth.value_or(0) > 0;
  if (!model.head_fault.empty()) {
    diagnosis.advice.push_back({"mtp-unloadable", Severity::slow,
                                fmt::format("The {} cannot use MTP: {}.", server.name(), model.head_fault),
                                "Take the MTP file from the same repository as the model, and a current llama.cpp."});
  } else if (model.can_draft() && !diagnosis.build.can_draft()) {
    diagnosis.advice.push_back({"mtp-unloadable", Severity::slow,
                                fmt::format("{} has an MTP head, but this llama-server is too old to use it.", name),
                                k_build_anew});
  } else if (!model.can_draft() && (is_asked_for || is_one_of(model.main.architecture, "gemma4 qwen35 qwen35moe"))) {
    diagnosis.advice.push_back(
        {"mtp-missing", is_asked_for ? Severity::fault : Severity::slow,
         fmt::format("{} has no MTP head, so it writes one token at a time.", name),
         model.main.architecture == "gemma4"
             ? "Put the mtp-*.gguf file from the model's repository beside it. Your own line must name it with -md."
             : "Take a file that was converted with its head. Such repositories often have MTP in their names."});
  } else if (model.can_draft() && server.options.mtp_depth == 0 && server.options.slots == 1) {
    diagnosis.advice.push_back({"mtp-off", Severity::note, fmt::format("{} has an MTP head, which is not used.", name),
                                "'tomeglot rig tune' measures whether it would be faster on your book."});
  }
  if (model.has_untrained_head()) {
    diagnosis.advice.push_back(
        {"mtp-untrained", Severity::slow,
         fmt::format("The MTP head of {} looks untrained: the mean of its shared_head_norm is {:.2f}, "
                     "where training starts from 1. Expect under half of its drafts to be accepted.",
                     name, *model.mtp_norm_mean()),
         "Look for a file with a trained head. 'tomeglot rig tune' shows whether this one pays at all."});
  }
}

void examine_gate(const PlannedServer& server, Diagnosis& diagnosis) {
  if (server.options.mtp_gate == 0) {
    diagnosis.advice.push_back(
        {"mtp-no-gate", Severity::slow,
         fmt::format("The {} drafts with no p-min gate. On prose that can be slower than not drafting.", server.name()),
         "Set one: rig.mtp_gate = 0.8, or --spec-draft-p-min 0.8."});
  } else if (diagnosis.build.ignores_mtp_gate()) {
    diagnosis.advice.push_back(
        {"mtp-gate-ignored", Severity::slow,
         fmt::format("This llama-server is from a time when MTP ignored --spec-draft-p-min, so the {} "
                     "may draft {} tokens however unsure it is.",
                     server.name(), server.options.mtp_depth),
         "Update llama.cpp, or let 'tomeglot rig tune' find a depth that suits this build."});
  }
}

void examine_batching(const PlannedServer& server, Diagnosis& diagnosis) {
  const ServerOptions& options = server.options;
  if (!options.unified_cache && (options.ngram || (options.mtp_depth > 0 && options.mtp_gate > 0))) {
    diagnosis.advice.push_back(
        {"split-batch", Severity::slow,
         fmt::format("The {}'s slots draft unequal numbers of tokens, so a step needs several passes.", server.name()),
         "Use no n-gram drafts, and MTP of depth 1 with no gate: --spec-draft-n-max 1 --spec-draft-p-min 0."});
  }
  const int64_t tokens = options.slots * (1 + options.mtp_depth);
  if (!server.is_measured && server.model.main.has_experts() && tokens > 5 && tokens < 12 &&
      std::ranges::any_of(options.gpus, &Gpu::is_pascal) && diagnosis.profile.choices_for(server.roles).slots) {
    diagnosis.advice.push_back(
        {"pascal-slots", Severity::slow,
         fmt::format("The {} writes {} tokens in a step. From 6 to 11, Pascal runs experts no faster than at 4.",
                     server.name(), tokens),
         "Use 4 or 5 slots, or 12 and more."});
  }
}

}  // namespace

void examine_mtp(Diagnosis& diagnosis) {
  for (const PlannedServer& server : diagnosis.plan.originals()) {
    examine_head(server, diagnosis);
    if (server.options.slots > 1) {
      examine_batching(server, diagnosis);
    } else if (server.options.mtp_depth > 0) {
      examine_gate(server, diagnosis);
    }
  }
}

}  // namespace tomeglot
