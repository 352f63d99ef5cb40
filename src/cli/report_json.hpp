#pragma once

#include "serving/forecast.hpp"
#include "translate/translation.hpp"

// Each gives one line. Scripts rely on these keys: docs/commands.md lists them.
namespace tomeglot {

std::string status_json(const Report& report);
std::string findings_json(const Report& report);
std::string delivery_json(const Delivery& delivery);
std::string error_json(const fs::path& book, const std::exception& error);
std::string estimate_json(const fs::path& book, const LanguagePair& languages, const Estimate& estimate,
                          const Forecast& forecast, const Ledger& ledger);

}  // namespace tomeglot
