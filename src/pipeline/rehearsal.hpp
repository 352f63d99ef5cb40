#pragma once

#include "pipeline/turn.hpp"

namespace tomeglot {

/// The requests that a run would send for chunks from all over a book, for timing a server on real work.
/// Only the draft and the summary can be rehearsed, as the other stages need a translation.
std::vector<ChatRequest> rehearse(const Book& book, const Setting& setting, Route route, const Manner& manner);

}  // namespace tomeglot
