#include "book/quotes.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "checks/finding_kinds.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

ptrdiff_t count_marks(std::u32string_view text, std::u32string_view marks) {
  return std::ranges::count_if(text, [&](char32_t each) { return is_any_of(each, marks); });
}

/// A “ opens in English and closes in German, and « and » swap too. So only their numbers count.
ptrdiff_t unpaired_quotes(std::u32string_view text) {
  constexpr std::array<std::u32string_view, 3> k_pairs{U"«»", U"「」", U"『』"};
  ptrdiff_t unpaired = count_marks(text, U"\"“”„＂") % 2;
  for (const std::u32string_view pair : k_pairs) {
    unpaired += std::abs(count_marks(text, pair.substr(0, 1)) - count_marks(text, pair.substr(1)));
  }
  return unpaired;
}

/// British books quote with these. After a letter, one is an apostrophe unless a quotation is open.
bool may_leave_single_quote_open(std::u32string_view text) {
  ptrdiff_t open = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool after_letter = at > 0 && is_letter(text[at - 1]);
    const bool before_letter = at + 1 < text.size() && is_letter(text[at + 1]);
    if (text[at] == U'‘' || (text[at] == U'\'' && !after_letter && before_letter)) {
      ++open;
    } else if ((text[at] == U'’' || text[at] == U'\'') && !before_letter && (open > 0 || !after_letter)) {
      --open;
    }
  }
  return open != 0;
}

bool has_unpaired_bracket(std::u32string_view text) {
  return count_marks(text, U"(（") != count_marks(text, U")）");
}

}  // namespace

/// A speech that runs over several paragraphs leaves a mark unpaired in the source too.
Complaint check_quotes(const Sample& sample) {
  const std::u32string source = to_utf32(sample.source);
  const std::u32string translation = to_utf32(sample.translation);
  const bool source_is_open = unpaired_quotes(source) > 0 || may_leave_single_quote_open(source);
  if (unpaired_quotes(translation) > 0 && !source_is_open) {
    return "a quotation mark has no partner";
  }
  if (has_unpaired_bracket(translation) && !has_unpaired_bracket(source)) {
    return "a bracket has no partner";
  }
  if (!has_speech_marks(sample.translation) && speech_in(sample.source) != Speech::none) {
    return "the source opens with speech, which the translation does not mark";
  }
  return std::nullopt;
}

}  // namespace tomeglot
