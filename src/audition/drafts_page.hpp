#pragma once

#include "audition/audition.hpp"

namespace tomeglot {

/// One HTML file that needs no other, with the drafts side by side and in a new order for each passage. It names no
/// model until the reader has chosen. Nothing if no model has drafted a paragraph.
std::optional<std::string> drafts_page(const AuditionResult& result, const Source& source);

}  // namespace tomeglot
