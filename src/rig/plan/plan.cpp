#include "rig/plan/plan.hpp"

#include <algorithm>

#include "rig/plan/batching.hpp"
#include "rig/plan/fitting.hpp"
#include "rig/plan/reasons.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

using Shares = std::vector<Share>;

std::vector<Gpu> gpus_allowed(const ServerChoices& choices, const Hardware& hardware) {
  if (choices.gpus.empty()) {
    return worth_using(hardware.gpus);
  }
  std::vector<Gpu> gpus = hardware.gpus;
  std::erase_if(gpus, [&](const Gpu& gpu) { return std::ranges::count(choices.gpus, gpu.index) == 0; });
  return gpus;
}

/// The roomiest first. A GPU that could hold little more than its own buffers is left out, unless it is the best.
Shares shares_for(const ServerRequest& request, const Hardware& hardware, std::optional<Bytes> desktop) {
  const std::vector<int64_t>& asked_for = request.choices.gpus;
  for (const int64_t index : asked_for) {
    if (std::ranges::count(hardware.gpus, index, &Gpu::index) == 0) {
      throw InputError("rig.cards: there is no card {}. 'tomeglot rig doctor' lists the cards", index);
    }
  }
  Shares shares;
  for (const Gpu& gpu : gpus_allowed(request.choices, hardware)) {
    const Bytes kept_free = desktop.value_or(gpu.drives_display ? k_gibibyte : 0);
    shares.push_back({gpu, std::max<Bytes>(gpu.memory - gpu.used - kept_free, 0)});
  }
  // In steps of 64 MiB, so that a stray allocation does not make two like GPUs swap their models.
  std::ranges::stable_sort(shares, std::greater(),
                           [](const Share& share) { return (share.room + 32 * k_mebibyte) / (64 * k_mebibyte); });
  while (asked_for.empty() && shares.size() > 1 && shares.back().room < k_least_useful_gpu) {
    shares.pop_back();
  }
  return shares;
}

/// Splitting a model adds memory but no speed, so it takes one more GPU only while weights would spill into RAM.
Fitted fit_on_fewest(const ServerRequest& request, const Shares& shares, const ServerBuild& build) {
  for (auto end = shares.begin() + (shares.empty() ? 0 : 1);; ++end) {
    Fitted fitted = fit_server(request, {shares.begin(), end}, build);
    if (!fitted.spilled || end == shares.end()) {
      return fitted;
    }
  }
}

struct Placement {
  const ServerRequest& request;
  Shares shares;
  Fitted fitted;
};

/// `first` chooses, but has to leave `second` a GPU.
bool fit_apart(Placement& first, Placement& second, const ServerBuild& build) {
  Shares offered = first.shares;
  if (!second.shares.empty()) {
    std::erase_if(offered, [&](const Share& share) { return share.gpu.index == second.shares.back().gpu.index; });
  }
  if (offered.empty()) {
    return false;
  }
  first.fitted = fit_on_fewest(first.request, offered, build);
  Shares left = second.shares;
  std::erase_if(left, [&](const Share& share) { return first.fitted.server.uses(share.gpu); });
  second.fitted = fit_on_fewest(second.request, left, build);
  return first.fitted.server.fits() && second.fitted.server.fits();
}

/// On one GPU, each with its weights and half of what they leave.
bool fit_together(Placement& first, Placement& second, const ServerBuild& build) {
  if (first.shares.empty()) {
    return false;
  }
  const Share whole = first.shares.front();
  const Bytes spare = whole.room - first.request.model.main.weights() - second.request.model.main.weights();
  for (Placement* placement : {&first, &second}) {
    const Bytes room = placement->request.model.main.weights() + spare / 2;
    placement->fitted = fit_server(placement->request, {{whole.gpu, room}}, build);
  }
  return whole.gpu.index == second.shares.front().gpu.index && !first.fitted.spilled && !second.fitted.spilled;
}

void place_pair(Plan& plan, Placement translator, Placement proofreader, const ServerBuild& build) {
  const bool gpus_differ =
      translator.shares.size() > 1 && translator.shares.front().room - translator.shares.back().room > 512 * k_mebibyte;
  const bool swap = gpus_differ && proofreader.request.model.main.weights() > translator.request.model.main.weights();
  Placement& first = swap ? proofreader : translator;
  Placement& second = swap ? translator : proofreader;
  if (!fit_apart(first, second, build) && !fit_apart(second, first, build) && !fit_together(first, second, build)) {
    first.fitted = fit_on_fewest(first.request, first.shares, build);
    second.fitted = fit_on_fewest(second.request, second.shares, build);
    plan.take_turns = !first.shares.empty();
  }
  plan.servers = {std::move(translator.fitted.server), std::move(proofreader.fitted.server)};
}

/// A copy on the GPUs that nothing uses, if it would be as good as the original. A desktop's GPU is left alone.
bool add_copy(Plan& plan, const Placement& placement, const Hardware& hardware, const ServerBuild& build) {
  Shares spare = placement.shares;
  std::erase_if(spare, [&](const Share& share) {
    return share.gpu.drives_display ||
           std::ranges::any_of(plan.servers, [&](const PlannedServer& server) { return server.uses(share.gpu); });
  });
  if (spare.empty()) {
    return false;
  }
  Fitted copy = fit_on_fewest(placement.request, spare, build);
  copy.server.number =
      1 + static_cast<int>(std::ranges::count(plan.servers, placement.request.roles, &PlannedServer::roles));
  if (copy.spilled || !copy.server.fits() ||
      plan.ram().total() + copy.server.memory.ram.total() > usable_ram(hardware)) {
    return false;
  }
  plan.servers.push_back(std::move(copy.server));
  return true;
}

/// Each copy goes to the role whose servers have the most to do.
void use_spare_gpus(Plan& plan, const std::vector<Placement>& placements, const Hardware& hardware,
                    const ServerBuild& build) {
  constexpr double k_proofreading_to_drafting = 0.6;
  const auto load = [&](const Placement& placement) {
    const ServedRoles roles = placement.request.roles;
    return (roles == ServedRoles::proofreader ? k_proofreading_to_drafting : 1) /
           static_cast<double>(std::ranges::count(plan.servers, roles, &PlannedServer::roles));
  };
  while (!plan.take_turns && add_copy(plan, *std::ranges::max_element(placements, {}, load), hardware, build)) {
  }
}

/// Checkpoints and prompt cache get half of the RAM that is left, as llama.cpp overshoots both while it saves a prompt.
void spend_ram(ServerOptions& options, const ModelFiles& model, const ServerChoices& choices, Bytes share,
               const Hardware& hardware, const ServerBuild& build) {
  constexpr int64_t k_largest_prompt_cache = 8192;
  const MemoryUse used = predict_memory(model, options, build).ram;
  const Bytes spare = share - used.total();
  const bool can_lock = options.is_all_on_gpus() && used.weights <= hardware.lock_limit;
  options.load_mode = choices.load_mode.value_or(spare < 0  ? LoadMode::mmap
                                                 : can_lock ? LoadMode::mlock
                                                            : LoadMode::read);

  const Bytes allowance = std::max<Bytes>(spare, 0) / 2;
  // A prompt makes two, and the one at the end of its system message has to outlast them. They only save the reading of
  // that message, so many slots do without if they must.
  constexpr int64_t k_fewest_of_use = 3;
  const Bytes one_for_each_slot = checkpoint_size(model.main, options) * options.slots;
  const bool can_afford = options.slots == 1 || k_fewest_of_use * one_for_each_slot <= allowance;
  options.checkpoints =
      choices.checkpoints.value_or(one_for_each_slot == 0 || !can_afford
                                       ? 0
                                       : std::clamp<int64_t>(allowance / 2 / one_for_each_slot, k_fewest_of_use, 8));
  const int64_t left_mib = (allowance - options.checkpoints * one_for_each_slot) / (256 * k_mebibyte) * 256;
  options.prompt_cache_mib =
      choices.prompt_cache_mib.value_or(std::clamp<int64_t>(left_mib, 0, k_largest_prompt_cache));
}

}  // namespace

bool PlannedServer::fits() const {
  return std::ranges::equal(memory.gpus, room, [](const MemoryUse& use, Bytes most) { return use.total() <= most; });
}

std::span<const PlannedServer> Plan::originals() const {
  return std::span(servers).first(std::ranges::count(servers, 1, &PlannedServer::number));
}

MemoryUse Plan::ram() const {
  MemoryUse most;
  for (const PlannedServer& server : servers) {
    const MemoryUse& use = server.memory.ram;
    if (!take_turns) {
      most = {most.weights + use.weights, most.cache + use.cache, most.state + use.state, most.work + use.work,
              most.saved + use.saved};
    } else if (use.total() > most.total()) {
      most = use;
    }
  }
  return most;
}

std::vector<Gpu> gpus_to_use(const Plan& plan, const Profile& profile, const Hardware& hardware) {
  std::vector<Gpu> gpus;
  for (const PlannedServer& server : plan.servers) {
    gpus.insert(gpus.end(), server.options.gpus.begin(), server.options.gpus.end());
  }
  if (gpus.empty() && !profile.cpu_only) {
    gpus = gpus_allowed(profile.translator, hardware);
    if (!profile.proofreader.model.file.empty() && profile.proofreader.gpus != profile.translator.gpus) {
      std::ranges::move(gpus_allowed(profile.proofreader, hardware), std::back_inserter(gpus));
    }
  }
  return gpus;
}

Bytes usable_ram(const Hardware& hardware) {
  return hardware.unshared_ram() - std::min(hardware.ram / 4, 2 * k_gibibyte);
}

Plan make_plan(const std::vector<ServerRequest>& requests, const Hardware& hardware, const ServerBuild& build,
               std::optional<Bytes> desktop) {
  const auto placements = transformed(requests, [&](const ServerRequest& request) {
    return Placement{request, shares_for(request, hardware, desktop)};
  });
  Plan plan;
  if (requests.size() == 1) {
    plan.servers.push_back(fit_on_fewest(requests[0], placements[0].shares, build).server);
  } else {
    place_pair(plan, placements[0], placements[1], build);
    plan.take_turns = plan.take_turns || (hardware.gpus.empty() && plan.ram().total() > usable_ram(hardware));
  }
  use_spare_gpus(plan, placements, hardware, build);

  const Bytes largest_use = plan.ram().total();
  const Bytes spare = (usable_ram(hardware) - plan.ram().total()) / (plan.take_turns ? 1 : std::ssize(plan.servers));
  for (PlannedServer& server : plan.servers) {
    const ServerRequest& request = *std::ranges::find(requests, server.roles, &ServerRequest::roles);
    const ServerChoices& choices = request.choices;
    const Bytes share = spare + (plan.take_turns ? largest_use : server.memory.ram.total());
    choose_slots(server, request, build, share);
    spend_ram(server.options, server.model, choices, share, hardware, build);
    for (ServerOptions& way : server.ways) {
      spend_ram(way, server.model, choices, share, hardware, build);
    }
    server.memory = predict_memory(server.model, server.options, build);
    server.reasons = give_reasons(server, choices, hardware, build);
    if (!server.fits()) {
      plan.warnings.push_back(fmt::format("the {} does not fit its card with these settings", server.name()));
    }
  }
  if (plan.ram().total() > usable_ram(hardware)) {
    plan.warnings.push_back(fmt::format("this needs {} of RAM, and {} can be had, so expect the disk to slow it down",
                                        size_text(plan.ram().total()), size_text(usable_ram(hardware))));
  }
  return plan;
}

}  // namespace tomeglot
