#include "book/text_edits.hpp"

#include <algorithm>
#include <utility>

#include "book/tags.hpp"
#include "text/unicode.hpp"
#include "util/diff.hpp"

namespace tomeglot {
namespace {

bool continues_word(char32_t character) {
  return (is_letter(character) && !is_unspaced(character)) || digit_value(character).has_value();
}

/// Leaves out the spaces that both sides start or end with.
TextEdit without_margins(TextEdit edit, std::string_view before, std::string_view after) {
  const auto is_shared_space = [&](size_t first, size_t second) {
    return before[first] == ' ' && after[second] == ' ';
  };
  while (!edit.before.empty() && !edit.after.empty() && is_shared_space(edit.before.begin, edit.after.begin)) {
    ++edit.before.begin;
    ++edit.after.begin;
  }
  while (!edit.before.empty() && !edit.after.empty() && is_shared_space(edit.before.end - 1, edit.after.end - 1)) {
    --edit.before.end;
    --edit.after.end;
  }
  return edit;
}

}  // namespace

std::vector<std::string_view> diff_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (const Piece& piece : split_tags(text)) {
    if (piece.tag) {
      tokens.push_back(piece.text);
      continue;
    }
    bool is_in_word = false;
    for (size_t start = 0, end = 0; end < piece.text.size(); start = end) {
      const char32_t character = next_character(piece.text, end);
      const bool was_in_word = std::exchange(is_in_word, continues_word(character));
      if (was_in_word && is_in_word) {
        tokens.back() = {tokens.back().data(), tokens.back().size() + end - start};
      } else if (character != ' ') {
        tokens.push_back(piece.text.substr(start, end - start));
      }
    }
  }
  return tokens;
}

size_t weight_of(std::string_view text) {
  return text.size() - std::ranges::count(text, ' ');
}

size_t shared_weight(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> tokens = diff_tokens(before);
  const std::vector<CommonItem> shared = common_items(hashes_of(tokens), hashes_of(diff_tokens(after)));
  return sum_of(shared, [&](const CommonItem& item) { return tokens[item.before].size(); });
}

std::vector<TextEdit> edits_between(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_tokens = diff_tokens(before);
  const std::vector<std::string_view> new_tokens = diff_tokens(after);
  std::vector<TextEdit> edits;
  TextEdit gap;
  const auto skip = [&](ByteRange old_token, ByteRange new_token) {
    gap.before.end = old_token.begin;
    gap.after.end = new_token.begin;
    if (gap.before.in(before) != gap.after.in(after)) {
      edits.push_back(without_margins(gap, before, after));
    }
    gap = {{old_token.end}, {new_token.end}};
  };
  for (const CommonItem& item : common_items(hashes_of(old_tokens), hashes_of(new_tokens))) {
    skip(range_of(old_tokens[item.before], before), range_of(new_tokens[item.after], after));
  }
  skip({before.size()}, {after.size()});
  return edits;
}

OffsetMap::OffsetMap(std::string_view before, std::string_view after)
    : m_after(after), m_edits(edits_between(before, after)) {}

const TextEdit* OffsetMap::edit_at(size_t offset) const {
  const auto edit = std::ranges::upper_bound(m_edits, offset, {}, [](const TextEdit& each) { return each.before.end; });
  return edit != m_edits.end() && edit->before.begin <= offset ? &*edit : nullptr;
}

size_t OffsetMap::follow(size_t offset, bool is_end) const {
  const auto edit = std::ranges::lower_bound(m_edits, offset, {}, [](const TextEdit& each) { return each.before.end; });
  if (edit == m_edits.end()) {
    return m_edits.empty() ? offset : offset - m_edits.back().before.end + m_edits.back().after.end;
  }
  const auto [before, after] = *edit;
  if (offset < before.begin || (offset == before.begin && (is_end || !before.empty()))) {
    return after.begin - (before.begin - offset);
  }
  if (offset == before.end) {
    return after.end;
  }
  const size_t ideal = after.begin + (offset - before.begin) * (after.end - after.begin) / (before.end - before.begin);
  size_t edge = after.begin;
  for (const std::string_view token : diff_tokens(after.in(m_after))) {
    if (const ByteRange range = range_of(token, m_after); range.begin <= ideal) {
      edge = is_end ? range.end : range.begin;
    }
  }
  return edge;
}

}  // namespace tomeglot
