#pragma once

#include "pipeline/stages/stage_context.hpp"

namespace tomeglot {

/// Fills in the prompts. The seed follows from the text, the `tries` that have failed, and the `round`.
ChatRequest make_request(const BookSetup& setup, Stage stage, Question question, const RequestOptions& request_options,
                         int tries, int round = 0);

/// The request for a job. The same state of the work always gives the same request, seed included.
ChatRequest compose_request(const StageContext& context, const RequestOptions& request_options);

/// Changes the job's chunk by what the model answered.
void take_answer(StageContext& context, const Attempt<std::string>& answer);

/// The longest fixed text of any stage that takes a chunk.
std::string longest_instructions(const Prompts& prompts, const PipelineOptions& options, const Language& target);

}  // namespace tomeglot
