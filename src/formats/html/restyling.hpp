#pragma once

#include "formats/edition.hpp"

namespace tomeglot {

/// Gives a style sheet the writing mode and the direction of the new language. One that was made for vertical lines is
/// also turned by a quarter, or the space after a chapter would become a wide margin beside it.
std::string restyle(std::string_view css, const Edition& edition);

}  // namespace tomeglot
