#pragma once

#include "util/names.hpp"

namespace tomeglot {

/// Where a bilingual book shows the source of a paragraph.
enum class BilingualLayout { source_first, translation_first, columns };
constexpr Names<BilingualLayout, 3> k_bilingual_layouts{{"source-first", "translation-first", "columns"}};

}  // namespace tomeglot
