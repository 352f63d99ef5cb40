#include "rig/doctor/doctor.hpp"

#include <algorithm>

#include "rig/doctor/each_group.hpp"

namespace tomeglot {

std::vector<Card> Patient::cards() const {
  std::vector<Card> used = hardware.cards;
  std::erase_if(used, [&](const Card& card) {
    const auto uses = [&](const PlannedServer& server) { return server.uses(card); };
    return plan.servers.empty() ? profile.cpu_only : std::ranges::none_of(plan.servers, uses);
  });
  return used;
}

std::vector<Advice> examine(const Hardware& hardware, const ServerBuild& build, const Profile& profile,
                            const Plan& plan) {
  Patient patient{hardware, build, profile, plan};
  for (const auto group :
       {examine_cards, examine_build, examine_files, examine_quantization, examine_mtp, examine_ram}) {
    group(patient);
  }
  return patient.advice;
}

}  // namespace tomeglot
