#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tomeglot {

/// Stands for a tag while text is typeset. No text holds it, as it is a control character.
constexpr char32_t k_tag_place = 1;

/// The character that a reader sees before or after `at`; a line feed at either end.
char32_t seen_before(std::u32string_view text, size_t at);
char32_t seen_after(std::u32string_view text, size_t at);

struct QuoteMark {
  size_t at;
  bool opens;
  size_t depth;  ///< 0 for an outer one
};

/// The quote marks of any language, in order. Apostrophes, feet and inches are not among them.
std::vector<QuoteMark> find_quote_marks(std::u32string_view text);

enum class Speech {
  none,     ///< the paragraph does not open with any
  opening,  ///< "Come in," he said.
  bare,     ///< "Come in."
};

/// For a paragraph without tags. Speech is quoted, or follows a dash.
Speech speech_in(std::string_view paragraph);

/// Whether a paragraph without tags opens with a dash or has a quote mark.
bool has_speech_marks(std::string_view paragraph);

}  // namespace tomeglot
