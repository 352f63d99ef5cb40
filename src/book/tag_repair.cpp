#include "book/tag_repair.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "book/reserved.hpp"
#include "book/tags.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// Both texts are taken apart into plain words and spans over them. The spans are mended, and the text is put together
// again, so no kind of damage can give an ill-formed result.
namespace tomeglot {
namespace {

/// A place in the plain text. `order` ranks tags that stand side by side.
struct Point {
  size_t offset = 0;
  size_t order = 0;
  auto operator<=>(const Point&) const = default;
};

struct Span {
  Tag tag;
  std::optional<Point> begin;
  std::optional<Point> end;
};

bool is_empty(const Span& span) {
  return span.begin && span.end && span.begin->offset == span.end->offset;
}

struct Parts {
  std::string plain;
  std::map<int, Span> spans;
};

Parts take_source_apart(std::string_view source) {
  Parts parts;
  for (const Piece& piece : split_tags(source)) {
    if (!piece.tag) {
      parts.plain += piece.text;
      continue;
    }
    const Point here{parts.plain.size()};
    parts.spans.try_emplace(piece.tag->number, Span{*piece.tag, here}).first->second.end = here;
  }
  return parts;
}

/// The span that a tag in the reply is meant for. One with no number takes the nearest with its letter.
Span* meant_span(std::map<int, Span>& spans, std::string_view spelled, bool closing) {
  const std::string name = ascii_lower(trim(spelled, "<>/\\ "));
  if (const auto number = parse_number<int>(trim(std::string_view(name).substr(1)))) {
    const auto found = spans.find(*number);
    return found == spans.end() ? nullptr : &found->second;
  }
  Span* meant = nullptr;
  for (auto& [number, span] : spans) {
    const bool fits = closing ? span.begin && !span.end : !span.begin && meant == nullptr;
    meant = span.tag.letter == name[0] && fits ? &span : meant;
  }
  return meant;
}

Parts take_reply_apart(std::string_view reply, const Parts& source) {
  Parts parts;
  for (const auto& [number, span] : source.spans) {
    parts.spans.emplace(number, Span{span.tag});
  }
  size_t order = 1;
  for (const char byte : reply) {
    parts.plain += byte;
    // Read from the growing end, since taking one tag out can join its neighbours into another.
    const size_t start = byte == '>' ? parts.plain.rfind('<') : std::string::npos;
    const auto found = start == std::string::npos ? std::nullopt : find_reserved(parts.plain, start);
    if (!found || found->at != start || (found->kind != Reserved::Kind::tag && found->kind != Reserved::Kind::markup)) {
      continue;
    }
    const std::string spelled = parts.plain.substr(start);
    parts.plain.resize(start);
    const bool closing = trim(spelled, "< ").find_first_of("/\\") == 0;
    if (Span* span = found->kind == Reserved::Kind::tag ? meant_span(parts.spans, spelled, closing) : nullptr) {
      const Point here{start, order++};
      if (span->tag.shape == Tag::Shape::single) {
        span->begin = span->end = span->begin.value_or(here);
      } else if (closing || (span->begin && !span->end)) {
        span->end = span->end.value_or(here);
      } else if (!span->begin) {
        span->begin = here;
      }
    }
  }
  return parts;
}

bool is_character_start(std::string_view text, size_t offset) {
  return offset >= text.size() || count_characters(text.substr(offset, 1)) == 1;
}

/// The first end of a word at or after `offset`. Where words are not spaced, any character will do.
size_t word_end(std::string_view text, size_t offset) {
  offset = std::min(offset, text.size());
  while (!is_character_start(text, offset)) {
    ++offset;
  }
  for (size_t next = offset; offset < text.size(); offset = next) {
    const char32_t character = next_character(text, next);
    if (!is_letter(character) || is_unspaced(character)) {
      break;
    }
  }
  return offset;
}

size_t word_start(std::string_view text, size_t offset) {
  const size_t space = text.substr(0, offset).rfind(' ');
  return space == std::string_view::npos ? 0 : space + 1;
}

/// The end of a clause that is nearest to `offset`.
size_t clause_end(std::string_view text, size_t offset) {
  const auto distance = [&](size_t at) { return std::max(at, offset) - std::min(at, offset); };
  size_t best = text.size();
  for (size_t at = 1; at < text.size(); ++at) {
    best = text[at] == ' ' && contains(".,;:!?", text.substr(at - 1, 1)) && distance(at) < distance(best) ? at : best;
  }
  return best;
}

/// Places what the reply lacks of a span. Returns false if that took a guess which a reader could notice.
bool restore(Span& span, const Span& original, std::string_view source, std::string_view plain) {
  const size_t from = original.begin.value_or(Point{}).offset;
  const size_t to = original.end.value_or(Point{}).offset;
  const auto scaled = [&](size_t offset) { return offset * plain.size() / std::max<size_t>(source.size(), 1); };
  const auto place = [&](size_t begin, size_t end) {
    span.begin = span.begin.value_or(Point{begin, std::string::npos - 1});
    span.end = std::max(*span.begin, span.end.value_or(Point{end, begin == end ? std::string::npos - 1 : 0}));
  };

  if (span.begin) {
    place(0, to == source.size() ? plain.size() : word_end(plain, span.begin->offset + scaled(to - from) * 3 / 4));
    return false;
  }
  if (span.end) {
    const size_t reach = std::min(span.end->offset, scaled(to - from) * 3 / 4);
    place(from == 0 ? 0 : word_start(plain, span.end->offset - reach), 0);
    return false;
  }
  const std::string_view inside = source.substr(from, to - from);
  if (const size_t at = plain.find(inside); !inside.empty() && at != std::string::npos && at == plain.rfind(inside)) {
    place(at, at + inside.size());
    return true;
  }
  if (inside.size() == source.size() || (inside.empty() && (from == 0 || from == source.size()))) {
    place(scaled(from), scaled(to));
    return true;
  }
  // A link needs a word to be clicked on. Emphasis on the wrong word is worse than none, so it stays empty.
  const bool ends_clause = inside.empty() && contains(".,;:!?", source.substr(from - 1, 1));
  const size_t near =
      ends_clause ? clause_end(plain, scaled(from)) : word_end(plain, scaled(from) + (inside.empty() ? 0 : 1));
  place(span.tag.letter == k_link_letter ? word_start(plain, near) : near, near);
  return span.tag.letter == k_abbreviation_letter;
}

struct Placed {
  Tag tag;
  Point begin;
  Point end;
};

/// Writes the spans into the text. One that overlaps its parent's end is cut short there.
std::string put_together(std::string_view plain, std::vector<Placed> spans, std::vector<std::string>& guessed) {
  std::ranges::stable_sort(
      spans, [](const Placed& a, const Placed& b) { return a.begin != b.begin ? a.begin < b.begin : a.end > b.end; });
  std::string text;
  size_t copied = 0;
  const auto write = [&](size_t offset, const Tag& tag) {
    offset = std::clamp(offset, copied, plain.size());
    text.append(plain.substr(copied, offset - copied)).append(tag.spelling());
    copied = offset;
  };
  std::vector<Placed> open;
  const auto close_last = [&](Point latest) {
    write(std::min(open.back().end, latest).offset, open.back().tag.closing());
    open.pop_back();
  };
  const auto is_link = [](const Placed& span) { return span.tag.letter == k_link_letter; };

  for (Placed& span : spans) {
    while (!open.empty() && open.back().end <= span.begin) {
      close_last(span.begin);
    }
    while (is_link(span) && std::ranges::any_of(open, is_link)) {
      guessed.push_back(open.back().tag.spelling());
      close_last(span.begin);
    }
    if (!open.empty() && span.end > open.back().end) {
      if (span.end.offset > open.back().end.offset) {
        guessed.push_back(span.tag.spelling());
      }
      span.end = open.back().end;
    }
    write(span.begin.offset, span.tag);
    if (span.tag.shape == Tag::Shape::opening) {
      open.push_back(span);
    }
  }
  while (!open.empty()) {
    close_last(open.back().end);
  }
  return text.append(plain.substr(copied));
}

}  // namespace

RepairedText repair_tags(std::string_view source, std::string_view translation) {
  const Parts original = take_source_apart(source);
  Parts reply = take_reply_apart(translation, original);

  std::vector<Placed> placed;
  std::vector<std::string> guessed;
  for (auto& [number, span] : reply.spans) {
    const Span& before = original.spans.at(number);
    if (is_empty(span) && !is_empty(before)) {
      span = {span.tag};  // a pair around nothing is as good as lost
    }
    if (!(span.begin && span.end) && !restore(span, before, original.plain, reply.plain)) {
      guessed.push_back(span.tag.spelling());
    }
    const Point begin = span.begin.value_or(Point{});
    const Point end = span.end.value_or(Point{});
    placed.push_back({span.tag, std::min(begin, end), std::max(begin, end)});
  }
  const std::string text = put_together(reply.plain, std::move(placed), guessed);
  return {tidy_line(text), join(guessed, " ")};
}

}  // namespace tomeglot
