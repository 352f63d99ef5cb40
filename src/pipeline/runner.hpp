#pragma once

#include "pipeline/agenda.hpp"
#include "pipeline/link.hpp"

namespace tomeglot {

/// Works through the agenda with one thread for each server, until it is done or something ends the run.
void run_agenda(Agenda& agenda, const std::vector<Server>& servers, Observer& observer, const StallHandler& on_stall);

}  // namespace tomeglot
