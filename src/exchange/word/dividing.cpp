#include "exchange/word/dividing.hpp"

#include <algorithm>
#include <utility>

#include "book/text_edits.hpp"
#include "text/sentences.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The start of a sentence, a line or a paragraph after `earliest` that is nearest to `near`.
std::optional<size_t> nearest_cut(std::string_view text, size_t near, size_t earliest) {
  std::vector<size_t> cuts = sentence_starts(text);
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == k_line_sign || text[at] == k_paragraph_sign) {
      cuts.push_back(at);
    }
  }
  std::erase_if(cuts, [&](size_t at) { return at <= earliest; });
  if (cuts.empty()) {
    return std::nullopt;
  }
  const size_t cut = std::ranges::min(cuts, {}, [&](size_t at) { return std::max(at, near) - std::min(at, near); });
  return std::min(text.find_first_not_of(std::string{k_note_sign, k_own_note_sign}, cut),
                  text.size());  // a mark belongs to the words before it
}

bool has_only_gaps(std::string_view text) {
  return trim(text, std::string{' ', k_line_sign, k_paragraph_sign}).empty();
}

}  // namespace

std::vector<EditedShare> divide(std::span<const StyledText> shown, const StyledText& edited, bool are_paragraphs) {
  if (shown.size() == 1) {
    return {{edited}};
  }
  const std::string before = as_paragraphs(shown).text;
  const std::string& after = edited.text;
  const OffsetMap map(before, after);
  std::vector<EditedShare> shares;
  size_t start = 0;
  const auto add_share = [&](size_t end) {
    const size_t first = std::min(after.find_first_not_of(std::string{' ', k_line_sign, k_paragraph_sign}, start), end);
    const size_t last = first == 0 ? std::string::npos : after.find_last_not_of(' ', first - 1);
    shares.push_back({edited.slice({std::exchange(start, end), end}),
                      last != std::string::npos && after[last] != k_paragraph_sign && after[last] != k_line_sign});
  };
  for (size_t at = before.find(k_paragraph_sign); at != std::string::npos; at = before.find(k_paragraph_sign, at + 1)) {
    size_t cut = std::max(map.start(at), start);
    if (const TextEdit* edit = map.edit_at(at);
        edit != nullptr && !(has_only_gaps(edit->before.in(before)) && has_only_gaps(edit->after.in(after)))) {
      cut = nearest_cut(after, cut, start).value_or(are_paragraphs ? after.size() : cut);
    }
    add_share(cut);
  }
  add_share(after.size());
  return shares;
}

StyledText as_paragraphs(std::span<const StyledText> texts) {
  StyledText whole;
  for (const StyledText& text : texts) {
    whole.append({&k_paragraph_sign, &text == texts.data() ? 0U : 1U});
    whole.append(text);
  }
  return whole;
}

}  // namespace tomeglot
