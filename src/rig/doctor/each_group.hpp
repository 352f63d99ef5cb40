#pragma once

#include "rig/doctor/doctor.hpp"

namespace tomeglot {

struct Patient {
  const Hardware& hardware;
  const ServerBuild& build;
  const Profile& profile;
  const Plan& plan;
  std::vector<Advice> advice;

  const ServerWishes& wishes_of(const PlannedServer& server) const {
    return server.duty == Duty::proofreader ? profile.proofreader : profile.translator;
  }

  /// Those that the plan uses, or may use if there is none yet.
  std::vector<Card> cards() const;
};

void examine_cards(Patient& patient);
void examine_build(Patient& patient);
void examine_files(Patient& patient);
void examine_quantization(Patient& patient);
void examine_mtp(Patient& patient);
void examine_ram(Patient& patient);

/// Also for a server whose file we cannot read.
Advice below_q4(const std::string& problem);

}  // namespace tomeglot
