#include "exchange/diff.hpp"

#include <dtl/dtl.hpp>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "book/tags.hpp"
#include "text/unicode.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The longest chain of `items`, which rise in `before`, that rises in `after` too.
std::vector<CommonItem> longest_chain(const std::vector<CommonItem>& items) {
  std::vector<size_t> tails;  // the last item of the best chain of each length
  std::vector<size_t> previous(items.size());
  for (size_t index = 0; index < items.size(); ++index) {
    const auto tail =
        std::ranges::lower_bound(tails, items[index].after, {}, [&](size_t at) { return items[at].after; });
    previous[index] = tail == tails.begin() ? 0 : *(tail - 1);
    (tail == tails.end() ? tails.emplace_back() : *tail) = index;
  }
  std::vector<CommonItem> chain(tails.size());
  for (size_t place = chain.size(), index = tails.empty() ? 0 : tails.back(); place-- > 0; index = previous[index]) {
    chain[place] = items[index];
  }
  return chain;
}

/// Where the runs of `length` items start that occur once on each side.
std::vector<CommonItem> unique_phrases(Hashes before, Hashes after, size_t length) {
  struct Seen {
    size_t times_before = 0;
    size_t times_after = 0;
    size_t after = 0;
  };
  const auto phrase = [&](Hashes items, size_t at) {
    return stable_hash({reinterpret_cast<const char*>(&items[at]), length * sizeof(uint64_t)});
  };
  std::unordered_map<uint64_t, Seen> phrases;
  for (size_t at = 0; at + length <= before.size(); ++at) {
    ++phrases[phrase(before, at)].times_before;
  }
  for (size_t at = 0; at + length <= after.size(); ++at) {
    if (const auto found = phrases.find(phrase(after, at)); found != phrases.end()) {
      ++found->second.times_after;
      found->second.after = at;
    }
  }
  std::vector<CommonItem> unique;
  for (size_t at = 0; at + length <= before.size(); ++at) {
    if (const Seen& seen = phrases[phrase(before, at)]; seen.times_before == 1 && seen.times_after == 1) {
      unique.push_back({at, seen.after});
    }
  }
  return unique;
}

/// A patience diff.
struct SequenceMatcher {
  Hashes whole_before;
  Hashes whole_after;
  size_t phrase_length;
  size_t largest_exact;  ///< the product of two lengths up to which the best match is searched for
  std::vector<CommonItem> found;

  void match(Hashes before, Hashes after, int depth = 0) {
    constexpr int k_deepest = 16;
    for (; !before.empty() && !after.empty() && before[0] == after[0];
         before = before.subspan(1), after = after.subspan(1)) {
      add(before, after, {0, 0});
    }
    const auto tail = static_cast<size_t>(
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
    const CommonItem end{before.size() - tail, after.size() - tail};
    if (end.before > 0 && end.after > 0 && end.before * end.after <= largest_exact) {
      match_exactly(before.first(end.before), after.first(end.after));
    } else if (end.before > 0 && end.after > 0 && depth < k_deepest) {
      match_between_phrases(before.first(end.before), after.first(end.after), depth);
    }
    for (size_t step = 0; step < tail; ++step) {
      add(before, after, {end.before + step, end.after + step});
    }
  }

  void match_between_phrases(Hashes before, Hashes after, int depth) {
    const std::vector<CommonItem> chain = longest_chain(unique_phrases(before, after, phrase_length));
    CommonItem next{0, 0};
    for (const CommonItem& anchor : chain) {
      match(before.first(anchor.before).subspan(next.before), after.first(anchor.after).subspan(next.after), depth + 1);
      add(before, after, anchor);
      next = {anchor.before + 1, anchor.after + 1};
    }
    if (!chain.empty()) {
      match(before.subspan(next.before), after.subspan(next.after), depth + 1);
    }
  }

  void match_exactly(Hashes before, Hashes after) {
    dtl::Diff<uint64_t> diff({before.begin(), before.end()}, {after.begin(), after.end()});
    diff.compose();
    CommonItem next{0, 0};
    for (const auto& [item, edit] : diff.getSes().getSequence()) {
      if (edit.type == dtl::SES_COMMON) {
        add(before, after, next);
      }
      next.before += edit.type == dtl::SES_ADD ? 0 : 1;
      next.after += edit.type == dtl::SES_DELETE ? 0 : 1;
    }
  }

  void add(Hashes before, Hashes after, CommonItem within) {
    found.push_back(
        {before.data() - whole_before.data() + within.before, after.data() - whole_after.data() + within.after});
  }
};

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

std::vector<CommonItem> anchors_between(Hashes before, Hashes after) {
  SequenceMatcher matcher{before, after, 1, 0};
  matcher.match(before, after);
  return std::move(matcher.found);
}

std::vector<CommonItem> common_items(Hashes before, Hashes after) {
  SequenceMatcher matcher{before, after, 3, 1'000'000};
  matcher.match(before, after);
  return std::move(matcher.found);
}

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

std::vector<uint64_t> hashes_of(std::span<const std::string_view> tokens) {
  std::vector<uint64_t> hashes(tokens.size());
  std::ranges::transform(tokens, hashes.begin(), [](std::string_view token) { return stable_hash(token); });
  return hashes;
}

size_t weight_of(std::string_view text) {
  return text.size() - std::ranges::count(text, ' ');
}

size_t shared_weight(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> tokens = diff_tokens(before);
  size_t weight = 0;
  for (const CommonItem& item : common_items(hashes_of(tokens), hashes_of(diff_tokens(after)))) {
    weight += tokens[item.before].size();
  }
  return weight;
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

size_t OffsetMap::start(size_t offset) const {
  return follow(offset, false);
}

size_t OffsetMap::end(size_t offset) const {
  return follow(offset, true);
}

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
