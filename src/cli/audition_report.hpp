#pragma once

#include "audition/verdicts.hpp"

namespace tomeglot {

/// `page` is the file with the drafts, or empty.
std::string audition_text(const AuditionResult& result, const fs::path& page);
std::string audition_json(const AuditionResult& result, const fs::path& book, const fs::path& page);

}  // namespace tomeglot
