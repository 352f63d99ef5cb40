#pragma once

#include "container/xml.hpp"

namespace tomeglot {

/// Turns the children of a paragraph or a link into those that docx_syntax.hpp describes: a field becomes one element,
/// spans that look alike are joined, and those with the commonest look are unwrapped.
void join_runs(XmlNode& container, std::string_view bytes);

}  // namespace tomeglot
