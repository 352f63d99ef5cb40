#include "book/carrying.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "book/own_marks.hpp"
#include "book/tags.hpp"
#include "book/wording.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Their spellings, sorted. Nothing if pairs overlap, or a link lies in a link.
std::optional<std::vector<std::string_view>> nested_tags_of(std::string_view tagged) {
  std::vector<std::string_view> spellings;
  std::vector<Tag> open;
  for (const Piece& piece : split_tags(tagged)) {
    if (!piece.tag) {
      continue;
    }
    spellings.push_back(piece.text);
    if (piece.tag->shape == Tag::Shape::opening) {
      open.push_back(*piece.tag);
    } else if (piece.tag->shape == Tag::Shape::closing) {
      if (open.empty() || open.back().closing() != *piece.tag) {
        return std::nullopt;
      }
      open.pop_back();
    }
    if (std::ranges::count(open, k_link_letter, &Tag::letter) > 1) {
      return std::nullopt;
    }
  }
  std::ranges::sort(spellings);
  return spellings;
}

/// By number, the opening and the single ones, each with what tells it from others: the words in it, or before it.
using MarkedWords = std::map<int, std::pair<Tag, std::string>>;

MarkedWords marked_words_of(std::string_view tagged) {
  constexpr size_t k_bytes_before = 12;
  MarkedWords marks;
  std::map<int, size_t> starts;
  std::string wording;
  for (const Piece& piece : split_tags(tagged)) {
    if (!piece.tag) {
      wording += replace_all(wording_of(piece.text), " ", "");
    } else if (piece.tag->shape == Tag::Shape::closing) {
      marks[piece.tag->number].second = wording.substr(starts[piece.tag->number]);
    } else {
      starts[piece.tag->number] = wording.size();
      marks[piece.tag->number] = {*piece.tag,
                                  wording.substr(wording.size() - std::min(wording.size(), k_bytes_before))};
    }
  }
  return marks;
}

/// For each number in `before`, the tag that it has become.
std::map<int, Tag> pair_tags(MarkedWords before, MarkedWords after) {
  std::map<int, Tag> paired;
  for (const auto& [by_letter, by_words] : {std::pair(true, true), std::pair(false, true), std::pair(true, false)}) {
    std::map<std::string, std::array<std::vector<int>, 2>> alike;
    for (const MarkedWords* side : {&before, &after}) {
      for (const auto& [number, mark] : *side) {
        const char kind = by_letter || mark.first.shape == Tag::Shape::single ? mark.first.letter : ' ';
        alike[kind + (by_words ? mark.second : "")].at(side == &before ? 0 : 1).push_back(number);
      }
    }
    for (const auto& [key, numbers] : alike) {
      const bool is_plain = by_words || numbers[0].size() == numbers[1].size();
      for (size_t index = 0; is_plain && index < std::min(numbers[0].size(), numbers[1].size()); ++index) {
        paired.emplace(numbers[0][index], after.extract(numbers[1][index]).mapped().first);
        before.erase(numbers[0][index]);
      }
    }
  }
  return paired;
}

/// `change` gives the opening or single tag that takes the place of one, or nothing.
template <typename Change>
std::string with_changed_tags(std::string_view tagged, Change change) {
  std::string text;
  for (const Piece& piece : split_tags(tagged)) {
    if (!piece.tag || piece.tag->is_own()) {
      text += piece.text;
    } else if (const std::optional<Tag> tag = change(*piece.tag)) {
      text += (piece.tag->shape == Tag::Shape::closing ? tag->closing() : *tag).spelling();
    }
  }
  return text;
}

TranslatedText joined_paragraphs(std::span<const TranslatedText> paragraphs) {
  TranslatedText whole;
  int used = 0;
  for (const TranslatedText& paragraph : paragraphs) {
    int highest = used;
    const auto renumber = [&](Tag tag) {
      highest = std::max(highest, tag.number += used);
      return tag;
    };
    whole.source += " " + with_changed_tags(paragraph.source, renumber);
    whole.text += " " + with_changed_tags(paragraph.text, renumber);
    used = highest;
  }
  return {tidy_line(whole.source), tidy_line(whole.text)};
}

/// Where a sentence starts, or a line after a break.
std::set<size_t> places_to_cut(std::string_view tagged) {
  std::set<size_t> places;
  std::string masked;
  for (const Piece& piece : split_tags(tagged)) {
    masked += piece.tag ? std::string(piece.text.size(), '\1') : std::string(piece.text);
    if (piece.tag && piece.tag->shape == Tag::Shape::single && piece.text != k_joint && masked.size() < tagged.size()) {
      places.insert(masked.size());
    }
  }
  for (const size_t start : sentence_starts(masked)) {
    places.insert(masked.find_last_not_of('\1', start - 1) + 1);
  }
  return places;
}

/// In the proportions of `sources`.
std::vector<std::string_view> divided_like(std::string_view text, std::span<const std::string> sources) {
  std::set<size_t> places = sources.size() > 1 ? places_to_cut(text) : std::set<size_t>{};
  const size_t total = std::max<size_t>(sum_of(sources, [](const std::string& each) { return each.size(); }), 1);
  std::vector<std::string_view> pieces;
  size_t start = 0;
  size_t passed = 0;
  for (const std::string& source : sources) {
    passed += source.size();
    const size_t ideal = passed * text.size() / total;
    auto cut = places.lower_bound(ideal);
    if (cut != places.begin() && (cut == places.end() || ideal - *std::prev(cut) < *cut - ideal)) {
      --cut;
    }
    const size_t end = cut == places.end() || &source == &sources.back() ? text.size() : *cut;
    pieces.push_back(text.substr(start, end - start));
    places.erase(places.begin(), places.upper_bound(end));
    start = end;
  }
  return pieces;
}

RepairedText with_tags_of_source(std::string_view source, std::string_view text) {
  constexpr std::string_view k_hidden_angle = "\U0010FFFD";  // the last character for private use
  if (const auto tags = nested_tags_of(text); tags && tags == nested_tags_of(source)) {
    return {std::string(text)};
  }
  std::string hidden;
  for (const Piece& piece : split_tags(text)) {
    hidden += piece.tag ? std::string(piece.text) : replace_all(piece.text, "<", k_hidden_angle);
  }
  RepairedText repaired = repair_tags(source, hidden);
  std::string shown;
  for (const Piece& piece : split_tags(repaired.text)) {
    shown += piece.tag ? std::string(piece.text) : as_words(replace_all(piece.text, k_hidden_angle, "<"));
  }
  return {shown, std::move(repaired.guesses)};
}

}  // namespace

RepairedText with_sound_tags(std::string_view source, std::string_view text) {
  RepairedText repaired = with_tags_of_source(source, without_own_marks(text));
  repaired.text = with_own_marks_of(text, repaired.text);
  return repaired;
}

std::vector<RepairedText> carry_translation(std::span<const TranslatedText> before,
                                            std::span<const std::string> after) {
  const TranslatedText whole = joined_paragraphs(before);
  const MarkedWords old_marks = marked_words_of(whole.source);
  const std::vector<std::string_view> pieces = divided_like(whole.text, after);
  std::vector<RepairedText> carried;
  for (size_t index = 0; index < after.size(); ++index) {
    MarkedWords in_piece;
    for (const Piece& piece : split_tags(pieces[index])) {
      if (const auto mark = piece.tag ? old_marks.find(piece.tag->number) : old_marks.end(); mark != old_marks.end()) {
        in_piece.insert(*mark);
      }
    }
    const std::map<int, Tag> paired = pair_tags(std::move(in_piece), marked_words_of(after[index]));
    const std::string text =
        tidy_line(with_changed_tags(pieces[index], [&](Tag tag) { return look_up(paired, tag.number); }));
    carried.push_back(index > 0 && is_left_out(text) ? RepairedText{} : with_sound_tags(after[index], text));
  }
  return carried;
}

}  // namespace tomeglot
