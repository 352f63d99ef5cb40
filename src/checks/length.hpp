#pragma once

#include "checks/checks.hpp"

namespace tomeglot {

/// What the lengths of a paragraph and of its sentences say against a translation.
struct LengthFault {
  bool has_lost_text;
  std::string message;
};

/// The check of kind "length" reports it. Nothing if the sample has no ratio to expect.
std::optional<LengthFault> inspect_length(const Sample& sample);

}  // namespace tomeglot
