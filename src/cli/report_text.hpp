#pragma once

#include "pipeline/estimate.hpp"
#include "project/translation.hpp"

namespace tomeglot {

/// "45 s", "12 min", "3 h 05 min".
std::string duration_text(Seconds duration);

std::string status_text(const Report& report, bool all);
std::string findings_text(const Report& report);
std::string delivery_text(const Delivery& delivery, const PipelineOptions& options);
std::string estimate_text(const fs::path& book, const LanguagePair& languages, const Estimate& estimate);

}  // namespace tomeglot
