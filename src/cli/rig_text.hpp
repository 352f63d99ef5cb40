#pragma once

#include "project/rig_plan.hpp"
#include "rig/doctor/doctor.hpp"

namespace tomeglot {

std::string plan_text(const Rig& rig);
std::string doctor_text(const Rig* rig, const std::vector<Advice>& advice);

}  // namespace tomeglot
