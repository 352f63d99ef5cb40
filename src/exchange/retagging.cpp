#include "exchange/retagging.hpp"

#include <algorithm>
#include <vector>

#include "book/own_marks.hpp"
#include "book/text_edits.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Tags, or something that is shown and is not the unit's words, or both: a note mark and its tag.
struct TagSite {
  ByteRange range;  ///< what it takes of the shown text; later, of the edited text
  std::string tags;
  std::optional<Tag> pair;  ///< if it is one end of a pair and nothing else
};

ptrdiff_t count_notes(std::string_view text) {
  return std::ranges::count(text, k_own_note_sign);
}

bool is_single(const Piece& piece) {
  return piece.tag && piece.tag->shape == Tag::Shape::single;
}

/// `pieces` are the tags and spaces between two runs of words, and `gap` is what is shown there.
void add_sites(std::span<const Piece> pieces, ByteRange gap, std::string_view shown, std::vector<TagSite>& sites) {
  const bool is_blank_gap = trim(gap.in(shown)).empty();
  const size_t blank_at = !pieces.empty() && !pieces[0].tag ? gap.end : gap.begin;
  const ByteRange object = is_blank_gap ? ByteRange{blank_at, blank_at} : range_of(trim(gap.in(shown)), shown);
  const auto first = std::ranges::find_if(pieces, is_single);
  const auto last = std::find_if(pieces.rbegin(), pieces.rend(), is_single).base();
  if (first == pieces.end() && !is_blank_gap) {
    sites.push_back({object});
  }
  size_t at = gap.begin;
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    if (piece == first) {
      sites.push_back({object});
      at = object.end;
    }
    if (piece >= first && piece < last) {
      sites.back().tags += piece->text;
    } else if (piece->tag) {
      const size_t next = piece < first && first != pieces.end() ? object.begin : gap.end;
      at = piece->tag->shape == Tag::Shape::opening ? next : at;
      sites.push_back({{at, at}, std::string(piece->text), piece->tag});
    }
  }
}

std::optional<std::vector<TagSite>> find_sites(std::string_view tagged, std::string_view shown) {
  const std::vector<Piece> pieces = split_tags(tagged);
  std::vector<TagSite> sites;
  size_t cursor = 0;
  auto pending = pieces.begin();
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    std::string_view words = piece->tag ? "" : trim(piece->text);
    // A note that has become a footnote has lost the full stop after its number.
    const bool hides_stop = cursor == 0 && words.starts_with('.') && !shown.starts_with('.') && !contains(shown, words);
    words = hides_stop ? trim(words.substr(1)) : words;
    if (words.empty()) {
      continue;
    }
    const size_t found = shown.find(words, cursor);
    if (found == std::string_view::npos) {
      return std::nullopt;
    }
    add_sites({pending, piece}, {cursor, found}, shown, sites);
    if (hides_stop) {
      sites.push_back({{found, found}, ". "});
    }
    cursor = found + words.size();
    pending = piece + 1;
  }
  add_sites({pending, pieces.end()}, {cursor, shown.size()}, shown, sites);
  return sites;
}

/// The stretches with that look. A space does not end one.
std::vector<ByteRange> runs_with(const StyledText& styled, char look) {
  std::vector<ByteRange> runs;
  for (size_t at = 0; at < styled.text.size(); ++at) {
    if ((styled.looks[at] & look) == 0) {
      continue;
    }
    if (runs.empty() || !trim(ByteRange{runs.back().end, at}.in(styled.text)).empty()) {
      runs.push_back({at});
    }
    runs.back().end = at + 1;
  }
  return runs;
}

bool overlap(ByteRange first, ByteRange second) {
  return first.begin < second.end && second.begin < first.end;
}

class Retagger {
 public:
  Retagger(std::vector<TagSite> sites, const StyledText& shown, const StyledText& edited)
      : m_before(std::move(sites)),
        m_after(m_before),
        m_shown(shown),
        m_edited(edited),
        m_map(shown.text, edited.text) {}

  Retagged finish() {
    follow_edits();
    follow_look(k_italic_look, tag_for(Code::Meaning::emphasis, 0).letter);
    follow_look(k_bold_look, tag_for(Code::Meaning::strong, 0).letter);
    std::ranges::stable_sort(m_after, {}, [](const TagSite& site) { return site.range.begin; });
    std::string text;
    size_t copied = 0;
    for (const TagSite& site : m_after) {
      text += words({copied, std::max(copied, site.range.begin)}) + site.tags;
      text += contains(site.range.in(m_edited.text), {&k_line_sign, 1}) ? " " : "";
      copied = std::max(copied, site.range.end);
    }
    text = tidy_line(text + words({copied, m_edited.text.size()}));
    return {with_own_marks_of(text, without_own_marks(text)), join(m_remarks, "; ")};
  }

 private:
  void remark(std::string_view message) {
    if (std::ranges::count(m_remarks, message) == 0) {
      m_remarks.emplace_back(message);
    }
  }

  std::string words(ByteRange range) {
    const std::string_view typed = range.in(m_edited.text);
    if (typed.find_first_of(std::string{k_note_sign, k_picture_sign, k_line_sign}) != std::string_view::npos) {
      remark("a picture, a line break or another mark of a note cannot be added");
    }
    auto note = m_edited.notes.begin() + count_notes(std::string_view(m_edited.text).substr(0, range.begin));
    std::string text;
    for (const char byte : as_words(typed)) {
      if (byte == k_own_note_sign) {
        text.append(k_note_start).append(*note++).append(k_note_end);
      } else if (byte == k_paragraph_sign) {
        text.append(" ").append(k_paragraph_break);
      } else {
        text += byte == k_line_sign ? ' ' : byte;
      }
    }
    return collapse_spaces(text);
  }

  void follow_edits() {
    std::vector<size_t> lost;
    for (size_t index = 0; index < m_before.size(); ++index) {
      const ByteRange range = m_before[index].range;
      const bool leans_back = m_before[index].pair ? m_before[index].pair->shape == Tag::Shape::closing
                                                   : range.begin == 0 || m_shown.text[range.begin - 1] != ' ';
      const size_t at = range.empty() && leans_back ? m_map.end(range.begin) : m_map.start(range.begin);
      const bool is_there = std::string_view(m_edited.text).substr(at).starts_with(range.in(m_shown.text));
      m_after[index].range = {at, is_there ? at + range.end - range.begin : at};
      if (!is_there) {
        lost.push_back(index);
      }
    }
    std::ranges::for_each(lost,
                          [&](size_t index) { search_for(m_before[index].range.in(m_shown.text), m_after[index]); });
  }

  /// For an object that has moved: the nearest like it that is still free.
  void search_for(std::string_view object, TagSite& site) {
    if (site.tags.empty() && !tidy_line(object).empty()) {
      return;  // a bullet that is gone
    }
    const size_t near = site.range.begin;
    const auto distance = [&](size_t at) { return std::max(at, near) - std::min(at, near); };
    std::optional<ByteRange> best;
    for (size_t at = m_edited.text.find(object); at != std::string::npos; at = m_edited.text.find(object, at + 1)) {
      const ByteRange range{at, at + object.size()};
      if ((!best || distance(at) < distance(best->begin)) && std::ranges::none_of(m_after, [&](const TagSite& other) {
            return !other.range.empty() && overlap(other.range, range);
          })) {
        best = range;
      }
    }
    if (!best) {
      remark("a note mark, a picture, a line break or a piece of code cannot be removed or changed");
    }
    site.range = best.value_or(site.range);
  }

  /// The opening and the closing site of each pair with that letter.
  std::vector<std::pair<size_t, size_t>> pairs_with(char letter) const {
    std::vector<std::pair<size_t, size_t>> pairs;
    for (size_t index = 0; index < m_before.size(); ++index) {
      const std::optional<Tag>& tag = m_before[index].pair;
      if (tag && tag->letter == letter && tag->shape == Tag::Shape::opening) {
        const auto closing = std::ranges::find(m_before.begin() + static_cast<ptrdiff_t>(index), m_before.end(),
                                               std::optional(tag->closing()), &TagSite::pair);
        if (closing != m_before.end()) {
          pairs.emplace_back(index, closing - m_before.begin());
        }
      }
    }
    return pairs;
  }

  /// A pair that was seen as italics goes where the italics are now. One that is left without any is spare. Italics
  /// that no pair is left for are the person's own.
  void follow_look(char look, char letter) {
    const std::vector<ByteRange> old_runs = runs_with(m_shown, look);
    std::vector<ByteRange> free_runs = runs_with(m_edited, look);
    const auto claim = [&](std::pair<size_t, size_t> pair, ByteRange run) {
      m_after[pair.first].range = {run.begin, run.begin};
      m_after[pair.second].range = {run.end, run.end};
    };
    std::vector<std::pair<size_t, size_t>> spare;
    std::vector<ByteRange> untagged = old_runs;
    for (const auto& pair : pairs_with(letter)) {
      const ByteRange was{m_before[pair.first].range.begin, m_before[pair.second].range.begin};
      const ByteRange now{m_after[pair.first].range.begin, m_after[pair.second].range.begin};
      if (m_before[pair.first].tags == Tag{Tag::Shape::opening, letter, 0}.spelling()) {
        std::erase_if(untagged, [&](ByteRange run) { return overlap(run, was); });
        m_after[pair.first].tags = m_after[pair.second].tags = "";
        continue;
      }
      const bool was_seen =
          std::erase_if(untagged, [&](ByteRange run) { return run.begin == was.begin && run.end == was.end; }) > 0;
      const auto run = std::ranges::find_if(free_runs, [&](ByteRange each) { return overlap(each, now); });
      if (was_seen && run != free_runs.end()) {
        claim(pair, *run);
        free_runs.erase(run);
      } else if (was_seen || was.empty()) {
        claim(pair, {now.begin, now.begin});
        spare.push_back(pair);
      }
    }
    for (const ByteRange run : untagged) {
      std::erase_if(free_runs,
                    [&](ByteRange each) { return overlap(each, {m_map.start(run.begin), m_map.end(run.end)}); });
    }
    for (size_t index = 0; index < std::min(spare.size(), free_runs.size()); ++index) {
      claim(spare[index], free_runs[index]);
    }
    for (size_t index = spare.size(); index < free_runs.size(); ++index) {
      const auto [begin, end] = free_runs[index];
      const Tag own{Tag::Shape::opening, letter, 0};
      m_after.push_back({{begin, begin}, own.spelling()});
      m_after.push_back({{end, end}, own.closing().spelling()});
    }
  }

  const std::vector<TagSite> m_before;
  std::vector<TagSite> m_after;
  const StyledText& m_shown;
  const StyledText& m_edited;
  OffsetMap m_map;
  std::vector<std::string> m_remarks;
};

}  // namespace

void StyledText::append(std::string_view more, char look) {
  for (const char byte : more) {
    if (byte != ' ' || !(text.empty() || text.ends_with(' '))) {
      text += byte;
      looks += byte == ' ' ? '\0' : look;
    }
  }
}

void StyledText::append(const StyledText& more) {
  for (size_t at = 0; at < more.text.size(); ++at) {
    append({&more.text[at], 1}, more.looks[at]);
  }
  notes.insert(notes.end(), more.notes.begin(), more.notes.end());
}

StyledText StyledText::slice(ByteRange range) const {
  const std::string_view kept = trim(range.in(text), std::string{' ', k_line_sign, k_paragraph_sign});
  if (kept.empty()) {
    return {};
  }
  const auto first = notes.begin() + (notes.empty() ? 0 : count_notes(std::string_view(text).substr(0, range.begin)));
  return {std::string(kept), std::string(range_of(kept, text).in(looks)), {first, first + count_notes(kept)}};
}

std::string StyledText::words() const {
  return tidy_line(replace_all(replace_all(text, {&k_line_sign, 1}, " "), {&k_paragraph_sign, 1}, " "));
}

std::string tagged_text_of(const StyledText& styled) {
  const StyledText nothing;
  return Retagger({}, nothing, styled).finish().text;
}

std::optional<Retagged> retag(std::string_view tagged, const StyledText& shown, const StyledText& edited) {
  // Notes and breaks are taken from the edited text as if they had just been typed.
  StyledText bare;
  for (size_t at = 0; at < shown.text.size(); ++at) {
    if (const char byte = shown.text[at]; byte != k_own_note_sign) {
      bare.append(std::string(1, byte == k_paragraph_sign ? ' ' : byte), shown.looks[at]);
    }
  }
  const std::string with_pairs = join(split_tags(tagged), "", [](const Piece& piece) {
    return std::string(is_single(piece) && piece.tag && piece.tag->is_own() ? "" : piece.text);
  });
  auto sites = find_sites(with_pairs, bare.text);
  return sites ? std::optional(Retagger(std::move(*sites), bare, edited).finish()) : std::nullopt;
}

}  // namespace tomeglot
