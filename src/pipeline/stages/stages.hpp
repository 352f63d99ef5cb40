#pragma once

#include "pipeline/turn.hpp"

// Each task has one function that asks and one that takes the answer. None of them does input or output.
namespace tomeglot {

using Answer = Attempt<std::string>;

Question ask_summary(const Turn& turn);
void take_summary(Turn& turn, const Answer& answer);

Question ask_fold(const Turn& turn);
void take_fold(Turn& turn, const Answer& answer);

Question ask_draft(const Turn& turn);
void take_draft(Turn& turn, const Answer& answer);
void take_redraft(Turn& turn, const Answer& answer);

Question ask_review(const Turn& turn);
void take_review(Turn& turn, const Answer& answer);

Question ask_proofreading(const Turn& turn);
void take_proofreading(Turn& turn, const Answer& answer);

Question ask_correction(const Turn& turn);
Question ask_classic_proofreading(const Turn& turn);
void take_rewrite(Turn& turn, const Answer& answer);
void take_amendment(Turn& turn, const Answer& answer);

}  // namespace tomeglot
