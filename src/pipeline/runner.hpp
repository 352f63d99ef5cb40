#pragma once

#include "pipeline/link.hpp"
#include "pipeline/recorder.hpp"

namespace tomeglot {

/// Works through the board with one thread for each server, until it is done or something ends the run.
void run_board(const Setting& setting, Board& board, const std::vector<Server>& servers, Recorder& recorder,
               Observer& observer, const StallHandler& on_stall);

}  // namespace tomeglot
