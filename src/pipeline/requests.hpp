#pragma once

#include "pipeline/turn.hpp"

namespace tomeglot {

/// Fills in the prompts. The seed follows from the text, the `tries` that have failed, and the `round`.
ChatRequest make_request(const Setting& setting, Stage stage, Question question, const Manner& manner, int tries,
                         int round = 0);

/// The request for a job. The same state of the board always gives the same request, seed included.
ChatRequest compose_request(const Turn& turn, const Manner& manner);

/// Changes the job's chunk by what the model answered.
void take_answer(Turn& turn, const Attempt<std::string>& answer);

/// The longest fixed text of any stage that takes a chunk.
std::string longest_instructions(const Prompts& prompts, const PipelineOptions& options);

}  // namespace tomeglot
