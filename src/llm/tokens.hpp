#pragma once

#include <string_view>

namespace tomeglot {

/// About what a modern multilingual tokenizer makes of a text.
constexpr double estimate_tokens(std::string_view text) {
  double tokens = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80) {
      tokens += 0.25;
    } else if (byte >= 0xE0) {
      tokens += 0.8;  // Chinese, Japanese, Indic scripts, typographic marks
    } else if (byte >= 0xC0) {
      tokens += 0.33;  // Cyrillic, Greek, Arabic, accents
    }
  }
  return tokens;
}

}  // namespace tomeglot
