#pragma once

#include "formats/format.hpp"

namespace tomeglot {

/// The text that a chapter's file shows, in no order. It is found without the readers of `formats/`, so that it can
/// be held against what they make of the file. HTML must be in UTF-8.
std::string shown_text(std::string_view bytes, const fs::path& file, Format format, std::string_view encoding);

}  // namespace tomeglot
