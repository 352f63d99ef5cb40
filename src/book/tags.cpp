#include "book/tags.hpp"

#include <fmt/core.h>

#include "book/reserved.hpp"
#include "text/alphabet.hpp"
#include "text/plain_letters.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The tag with which `text` starts.
std::optional<Piece> read_tag(std::string_view text) {
  constexpr size_t k_longest_tag = 12;
  const size_t end = text.substr(0, k_longest_tag).find('>');
  if (end == std::string_view::npos) {
    return std::nullopt;
  }
  std::string_view name = text.substr(1, end - 1);
  Tag::Shape shape = Tag::Shape::opening;
  if (name.starts_with('/')) {
    shape = Tag::Shape::closing;
    name.remove_prefix(1);
  } else if (name.ends_with('/')) {
    shape = Tag::Shape::single;
    name.remove_suffix(1);
  }
  if (name.size() < 2 || name[0] < 'a' || name[0] > 'z' || !is_ascii_digit(name[1])) {
    return std::nullopt;
  }
  const auto number = parse_number<int>(name.substr(1));
  return number ? std::optional(Piece{text.substr(0, end + 1), Tag{shape, name[0], *number}}) : std::nullopt;
}

}  // namespace

std::string Tag::spelling() const {
  return fmt::format("<{}{}{}{}>", shape == Shape::closing ? "/" : "", letter, number,
                     shape == Shape::single ? "/" : "");
}

Tag tag_for(Code::Meaning meaning, int number) {
  switch (meaning) {
    case Code::Meaning::emphasis:
      return {Tag::Shape::opening, 'i', number};
    case Code::Meaning::strong:
      return {Tag::Shape::opening, 'b', number};
    case Code::Meaning::link:
      return {Tag::Shape::opening, k_link_letter, number};
    case Code::Meaning::span:
      return {Tag::Shape::opening, 's', number};
    case Code::Meaning::abbreviation:
      return {Tag::Shape::opening, k_abbreviation_letter, number};
    default:
      return {Tag::Shape::single, k_single_letter, number};
  }
}

std::vector<Piece> split_tags(std::string_view tagged) {
  std::vector<Piece> pieces;
  size_t start = 0;
  size_t note_end = 0;
  for (size_t at = tagged.find('<'); at != std::string_view::npos; at = tagged.find('<', std::max(at + 1, start))) {
    if (auto piece = read_tag(tagged.substr(at))) {
      if (piece->text == k_note_start) {
        note_end = note_end > at ? note_end : tagged.find(k_note_end, at);
        if (note_end != std::string_view::npos) {
          piece = {tagged.substr(at, note_end + k_note_end.size() - at), Tag{Tag::Shape::single, k_note_letter, 0}};
        }
      }
      if (at > start) {
        pieces.push_back({tagged.substr(start, at - start)});
      }
      pieces.push_back(*piece);
      start = at + piece->text.size();
    }
  }
  if (start < tagged.size()) {
    pieces.push_back({tagged.substr(start)});
  }
  return pieces;
}

std::string plain_text(std::string_view tagged) {
  return text_with_literals(tagged, {});
}

size_t plain_length(std::string_view tagged) {
  size_t length = 0;
  for (const Piece& piece : split_tags(tagged)) {
    length += piece.tag ? 0 : count_characters(piece.text);
  }
  return length;
}

std::string text_with_literals(std::string_view tagged, const std::vector<Code>& codes) {
  std::string text;
  for (const Piece& piece : split_tags(tagged)) {
    if (!piece.tag) {
      text += piece.text;
    } else if (const size_t index = piece.tag->number - 1;
               index < codes.size() && codes[index].meaning == Code::Meaning::literal) {
      text += codes[index].text;
    }
  }
  return text;
}

std::string as_words(std::string_view typed) {
  std::string words;
  for (const Piece& piece : split_tags(typed)) {
    words += piece.tag ? replace_all(piece.text, "<", "<\u2060") : std::string(piece.text);  // a word joiner is unseen
  }
  return words;
}

int UnitBuilder::add_single(Code code) {
  flush(true);
  return add_code(std::move(code)).number;
}

int UnitBuilder::open(Code::Meaning meaning) {
  flush(true);
  return m_open.emplace_back(add_code({meaning})).number;
}

void UnitBuilder::close() {
  flush(true);
  m_unit.text += m_open.back().closing().spelling();
  m_open.pop_back();
}

Unit UnitBuilder::finish() {
  flush(false);
  m_unit.text = tidy_line(m_unit.text);
  return std::move(m_unit);
}

Tag UnitBuilder::add_code(Code code) {
  const Tag tag = tag_for(code.meaning, static_cast<int>(m_unit.codes.size()) + 1);
  m_unit.codes.push_back(std::move(code));
  m_unit.text += tag.spelling();
  return tag;
}

void UnitBuilder::flush(bool before_tag) {
  const std::string line = compose_accents(collapse_spaces(plain_letters(m_pending)));
  m_pending.clear();
  std::string_view rest = line;
  while (const auto reserved = find_reserved(rest)) {
    add_words(rest.substr(0, reserved->at), true);
    add_code({Code::Meaning::literal, std::string(rest.substr(reserved->at, reserved->size))});
    rest.remove_prefix(reserved->at + reserved->size);
  }
  add_words(rest, before_tag);
}

/// A `<` that is still open before a tag could join with what follows the tag into a look-alike.
void UnitBuilder::add_words(std::string_view words, bool before_tag) {
  const size_t first_open = before_tag ? words.rfind('>') + 1 : words.size();
  for (size_t at = 0; at < words.size(); ++at) {
    if (words[at] == '<' && at >= first_open) {
      add_code({Code::Meaning::literal, "<"});
    } else {
      m_unit.text += words[at];
    }
  }
}

}  // namespace tomeglot
