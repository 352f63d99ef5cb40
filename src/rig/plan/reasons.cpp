#include "rig/plan/reasons.hpp"

#include "rig/plan/fitting.hpp"
#include "rig/plan/launch.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr const char* k_as_set = "As the profile or your settings say.";
constexpr const char* k_about_ngrams =
    " N-gram drafts copy from the prompt, which is most of what a correction writes.";

std::string about_model(const ModelShape& model) {
  const size_t shards = shards_of(model.file).size();
  return fmt::format(
      "{}, {}, {} of weights, mostly {}.{}", model.architecture, count_of(model.layers.size(), "layer"),
      size_text(model.weights()), model.main_type,
      shards > 1 ? fmt::format(" It is the first of {} shards, and llama.cpp finds the rest.", shards) : "");
}

std::string about_placement(const PlannedServer& server, const ServerChoices& choices) {
  const ServerOptions& options = server.options;
  if (options.gpus.empty()) {
    return "It runs on the CPU.";
  }
  const std::string where = labels_of(options.gpus);
  if (options.gpu_layers <= std::ssize(server.model.main.layers)) {
    return choices.gpu_layers ? k_as_set
                              : fmt::format("No more layers fit on {}. The CPU runs the others, which is slow.", where);
  }
  return fmt::format("Every layer is on {}{}. The server's own fitting is off, so that it runs what is planned here.",
                     where, options.gpus.size() > 1 ? ", as one card is too small" : "");
}

std::string about_experts(const PlannedServer& server) {
  const ModelShape& model = server.model.main;
  const Layer& last_moved = model.layers.at(server.options.n_cpu_moe - 1);
  return fmt::format(
      "The experts of {} of the {} layers stay in RAM, at about {} a layer. That is the fewest that leaves room for "
      "the rest. A token uses only {} experts of a layer, so they are the cheapest weights to leave there.",
      server.options.n_cpu_moe, model.expert_layers(), size_text(last_moved.experts), model.experts_used);
}

std::string about_load_mode(const PlannedServer& server, const Hardware& hardware) {
  const std::string in_ram = size_text(server.memory.ram.weights);
  switch (server.options.load_mode) {
    case LoadMode::mlock:
      return fmt::format("The {} of weights that stay in RAM are locked, so that they are never swapped out.", in_ram);
    case LoadMode::read:
      return fmt::format("The {} of weights in RAM fit there, and mapping them from disk would slow prompts down.{}",
                         in_ram,
                         server.memory.ram.weights > hardware.lock_limit
                             ? fmt::format(" This system lets only {} be locked.", size_text(hardware.lock_limit))
                             : "");
    case LoadMode::mmap:
      break;
  }
  return fmt::format("RAM is too small to hold {} of weights beside the rest, so they are mapped from disk.", in_ram);
}

std::string about_context(const PlannedServer& server, const ServerChoices& choices) {
  const int64_t context = server.options.context;
  const ModelShape& model = server.model.main;
  std::string reason =
      fmt::format("A request needs at most {} tokens, so this leaves room for thinking.", k_least_context);
  if (server.options.slots > 1) {
    reason = fmt::format(
        "{} tokens for each slot{}.", context,
        choices.context ? ", as the profile or your settings say" : ", which a review of a whole chunk needs");
  } else if (choices.context) {
    reason = k_as_set;
  } else if (context < usual_context(model)) {
    reason = "More would push weights off the card, and this is enough for any request.";
  } else if (context == model.trained_context) {
    reason = "All that the model was trained for.";
  }
  return reason + " A reply that sets no limit ends at half of it or less.";
}

std::string about_slots(const PlannedServer& server, const ServerChoices& choices) {
  const ServerOptions& options = server.options;
  std::string reason = "One request at a time, as no more fit or would pay.";
  if (choices.slots) {
    reason = k_as_set;
  } else if (server.is_measured) {
    reason = fmt::format("It was timed on this machine, and did best with {}.", describe(options.batching()));
  } else if (options.slots > 1) {
    reason = fmt::format(
        "One pass over the weights then serves {} requests, which is expected to be fastest. The first start times "
        "that.",
        options.slots);
  }
  return fmt::format("{}{} Spare threads answer health checks.", reason,
                     options.unified_cache ? " In a unified cache an idle slot does not split the batch." : "");
}

std::string about_cache(const PlannedServer& server) {
  return server.options.cache_type == CacheType::f16
             ? "The length of this model's heads is no multiple of 32, so its cache cannot be quantized."
             : "q8_0 takes about half the memory of f16, and needs flash attention. q4_0 is slower at depth on Pascal.";
}

std::string about_ubatch(const ServerOptions& options, const ServerBuild& build) {
  if (options.gpus.empty()) {
    return "A CPU gains nothing from a larger one.";
  }
  if (options.slots > 1 && options.ubatch < 2048) {
    return "A larger one reads prompts faster, but its memory is better spent on slots.";
  }
  if (options.ubatch < 2048) {
    return fmt::format("A larger one reads prompts faster, but its buffers would push weights off the card.{}",
                       build.has_small_buffers() ? "" : " Newer builds of llama.cpp need far less for them.");
  }
  return options.n_cpu_moe > 0 ? "The experts in RAM cross the bus once for each micro-batch, so a large one pays."
                               : "A large one reads prompts faster, and there is room for its buffers.";
}

std::string about_mtp(const PlannedServer& server, const ServerChoices& choices, const ServerBuild& build) {
  const ModelFiles& model = server.model;
  const ServerOptions& options = server.options;
  if (!model.can_draft()) {
    return model.head_fault.empty() ? "No MTP: the model has no MTP head, and there is none beside it."
                                    : fmt::format("No MTP: {}.", model.head_fault);
  }
  if (!build.can_draft()) {
    return "No MTP: this llama-server is too old for it.";
  }
  if (choices.mtp_depth) {
    return options.mtp_depth == 0 ? "No MTP, as the profile or your settings say." : k_as_set;
  }
  if (options.slots > 1) {
    return options.mtp_depth == 0 ? "No MTP: here its memory and its drafts gain less than the slots do."
                                  : "Every slot drafts one token, so that all of them stay in one pass.";
  }
  const char* why = "Deep drafts cost this model no memory, and the gate cuts the doubtful ones short.";
  if (model.has_untrained_head()) {
    why = "It looks untrained, so its drafts are kept short.";
  } else if (options.gpus.empty()) {
    why = "A CPU pays for every token that it checks, so drafts are kept short.";
  } else if (options.mtp_depth < usual_depth(model.main, options.n_cpu_moe > 0)) {
    why = "Each drafted token takes a copy of the recurrent state, and no more fit.";
  } else if (options.n_cpu_moe > 0) {
    why = "With experts in RAM every step is slow, so deep drafts pay.";
  } else if (model.main.is_recurrent()) {
    why = "Each drafted token takes a copy of the recurrent state, so the depth is moderate.";
  }
  return fmt::format("{} {} 'tomeglot rig tune' measures the best depth.",
                     model.head ? "The MTP file matches the model's width." : "The model has an MTP head.", why);
}

std::string about_checkpoints(const PlannedServer& server) {
  const Bytes size = checkpoint_size(server.model.main, server.options);
  if (size == 0) {
    return "This model can rewind to any token without them.";
  }
  if (server.options.checkpoints == 0) {
    return fmt::format("Each would take {} of RAM for each slot, so every request reads its instructions again.",
                       size_text(size));
  }
  return fmt::format(
      "This model rewinds a prompt only to a checkpoint. Each takes up to {} of RAM, and short prompts use few, so "
      "the default of 32 would only risk running out.",
      size_text(size));
}

}  // namespace

std::map<Topic, std::string> give_reasons(const PlannedServer& server, const ServerChoices& choices,
                                          const Hardware& hardware, const ServerBuild& build) {
  const ServerOptions& options = server.options;
  std::map<Topic, std::string> reasons{
      {Topic::model, about_model(server.model.main)},
      {Topic::placement, about_placement(server, choices)},
      {Topic::load_mode, choices.load_mode ? k_as_set : about_load_mode(server, hardware)},
      {Topic::context, about_context(server, choices)},
      {Topic::cache_type, choices.cache_type ? k_as_set : about_cache(server)},
      {Topic::ubatch, choices.ubatch ? k_as_set : about_ubatch(options, build)},
      {Topic::mtp, about_mtp(server, choices, build) + (options.ngram ? k_about_ngrams : "")},
      {Topic::checkpoints, choices.checkpoints ? k_as_set : about_checkpoints(server)},
      {Topic::prompt_cache,
       choices.prompt_cache_mib
           ? k_as_set
           : "It keeps each stage's prompt while another has the slot, in half of the spare RAM at most."},
      {Topic::slots, about_slots(server, choices)},
      {Topic::context_shift, "A full context ends the reply, instead of silently dropping the start of the prompt."},
      {Topic::chat_template,
       fmt::format("{} Thinking is off, unless a stage asks for it.",
                   !options.chat_template.empty()        ? "Your chat template."
                   : server.model.main.has_chat_template ? "The model's own chat template."
                                                         : "The model has no chat template, so ChatML is assumed.")},
      {Topic::sampling,
       fmt::format("The {}'s. A presence penalty mixes alphabets in copied text, so only a review asks for one.",
                   server.name())},
      {Topic::plain, k_as_set},
      {Topic::address, "Only this machine can reach it, unless rig.host says otherwise."},
  };
  if (options.n_cpu_moe > 0) {
    reasons[Topic::experts] = choices.n_cpu_moe ? k_as_set : about_experts(server);
  }
  if (options.mtp_depth > 0 && options.slots > 1) {
    reasons[Topic::mtp_gate] =
        choices.mtp_gate ? k_as_set : "No gate: drafts of unequal length would need a pass each.";
  } else if (options.mtp_depth > 0) {
    reasons[Topic::mtp_gate] =
        std::string(choices.mtp_gate ? k_as_set : "Without a gate, drafting prose can be slower than not drafting.") +
        (build.ignores_mtp_gate() ? " This build may ignore it: newer ones do not." : "");
  }
  if (!options.extra_arguments.empty()) {
    reasons[Topic::extra] = k_as_set;
  }
  return reasons;
}

std::vector<ExplainedFlags> explain_flags(const PlannedServer& server, const ServerBuild& build) {
  std::vector<ExplainedFlags> explained;
  auto flags = spell_options(server.options, build);
  for (const auto& [topic, reason] : server.reasons) {
    if (topic != Topic::plain) {
      explained.push_back({k_topics[topic], flags[topic], reason, topic == Topic::mtp || topic == Topic::addon});
      continue;
    }
    for (const auto& [key, value] : server.options.plain) {
      explained.push_back({key, spell_option(key, server.options, build), reason});
    }
  }
  return explained;
}

}  // namespace tomeglot
