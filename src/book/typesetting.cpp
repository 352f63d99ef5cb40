#include "book/typesetting.hpp"

#include <algorithm>
#include <utility>

#include "book/own_marks.hpp"
#include "book/quotes.hpp"
#include "book/tags.hpp"
#include "book/text_edits.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Characters = std::u32string;
using CharacterView = std::u32string_view;

constexpr CharacterView k_gaps = U" \u00A0\u200A\u202F\u2060";
constexpr CharacterView k_gaps_and_dashes = U" \u00A0\u200A\u202F\u2060-–—";

/// A line that is being set. A mark can clear the space on either side of it, and the tags there stay.
class LineBuilder {
 public:
  void add(char32_t character) {
    if (character == k_tag_place || !is_any_of(character, m_cleared)) {
      m_line += character;
      m_cleared = character == k_tag_place ? m_cleared : CharacterView();
    }
  }

  void add_mark(CharacterView mark, CharacterView clear_before, CharacterView clear_after) {
    for (size_t at = m_line.size(); at-- > 0 && (m_line[at] == k_tag_place || is_any_of(m_line[at], clear_before));) {
      m_line.erase(at, m_line[at] == k_tag_place ? 0 : 1);
    }
    m_line += mark;
    m_cleared = clear_after;
  }

  Characters finish() { return std::move(m_line); }

 private:
  Characters m_line;
  CharacterView m_cleared;
};

bool has_any_letter(CharacterView text) {
  return std::ranges::any_of(text, is_letter);
}

/// Whether the mark closes something said, as in `"No!"` and `"No", — he said`, and not a name.
bool closes_speech(CharacterView text, size_t at) {
  const CharacterView rest = text.substr(at + 1);
  const size_t next = rest.find_first_not_of(U", \u00A0");
  return is_any_of(seen_before(text, at), U",.!?…—") || !has_any_letter(rest) ||
         (rest.starts_with(U',') && is_any_of(rest[next], U"—–-"));
}

/// As in `, — подумала она`, by the narrator's words up to their first stop or comma.
bool is_thought(CharacterView rest, const Typography& typography) {
  const size_t start = std::ranges::find_if(rest, is_letter) - rest.begin();
  std::string tag = " ";  // a sign may ask for the start of a word
  for (const char32_t character : rest.substr(start, rest.find_first_of(U".,!?:;«\"“„", start) - start)) {
    append_character(tag, character);
  }
  return !starts_with_capital(trim(tag)) &&
         std::ranges::any_of(split(typography.thinking, '|'),
                             [&](std::string_view sign) { return !sign.empty() && contains(tag, sign); });
}

/// In Russian a tag may stand inside the marks: `«Пора, — подумала она. — Иду»`.
bool holds_a_thought(CharacterView text, const QuoteMark& opening, const QuoteMark& closing,
                     const Typography& typography) {
  const CharacterView inside = text.substr(opening.at, closing.at - opening.at);
  const size_t dash = std::min({inside.find(U" — "), inside.find(U" – "), inside.find(U" - ")});
  const bool has_tag_inside = dash != CharacterView::npos && is_any_of(inside[dash - 1], U",!?…");
  return is_thought(text.substr(closing.at + 1), typography) ||
         (has_tag_inside && is_thought(inside.substr(dash), typography));
}

/// The paragraph's quote marks, in which only those of its speech have the depth 0. None unless it opens with speech.
std::vector<QuoteMark> marks_of_speech(CharacterView text, bool source_speaks, const Typography& typography) {
  std::vector<QuoteMark> marks = find_quote_marks(text);
  if (marks.empty() || !marks[0].opens || seen_before(text, marks[0].at) != '\n' ||
      (!source_speaks && text[marks[0].at] == character_at(typography.quotes, 0))) {
    return {};
  }
  QuoteMark* opening = marks.data();
  for (QuoteMark& mark : marks) {
    if (mark.depth > 0) {
      continue;
    }
    if (mark.opens) {
      opening = &mark;
      continue;
    }
    const bool is_first = opening == marks.data();
    const bool follows_word = !is_first && is_letter(text[text.find_last_not_of(U" \u00A0\1", opening->at - 1)]);
    const bool is_said =
        !follows_word && !holds_a_thought(text, *opening, mark, typography) &&
        (closes_speech(text, mark.at) || (source_speaks && (is_first || seen_after(text, mark.at) == '.')));
    if (!is_said && is_first) {
      return {};
    }
    opening->depth = mark.depth = is_said ? 0 : 1;
  }
  return marks;
}

Characters set_speech(CharacterView text, const std::vector<QuoteMark>& marks) {
  LineBuilder galley;
  auto mark = marks.begin();
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_mark = mark != marks.end() && mark->at == at;
    if (!is_mark || mark->depth > 0) {
      // English goes on with a speech after a semicolon, where dashes want a comma.
      const bool ends_tag =
          text[at] == ';' && mark != marks.end() && mark->opens && mark->depth == 0 && mark->at == at + 2;
      galley.add(ends_tag ? U',' : text[at]);
    } else if (mark->opens) {
      galley.add_mark(mark == marks.begin() ? U"— " : U" — ", k_gaps_and_dashes, k_gaps);
    } else if (has_any_letter(text.substr(at))) {
      if (is_any_of(text[at + 1], U",.") && !is_any_of(seen_before(text, at), U",.!?…")) {
        galley.add(text[at + 1]);
      }
      galley.add_mark(U" — ", k_gaps_and_dashes, U" \u00A0-–—,");
      at += text[at + 1] == '.' ? 1 : 0;
    }
    mark += is_mark ? 1 : 0;
  }
  return galley.finish();
}

Characters set_quotes(CharacterView text, CharacterView quotes) {
  const std::vector<QuoteMark> marks = find_quote_marks(text);
  LineBuilder galley;
  auto mark = marks.begin();
  for (size_t at = 0; at < text.size(); ++at) {
    if (mark != marks.end() && mark->at == at) {
      galley.add_mark(quotes.substr(mark->depth % 2 * 2 + (mark->opens ? 0 : 1), 1), mark->opens ? U"" : k_gaps,
                      mark->opens ? k_gaps : U"");
      ++mark;
    } else {
      const bool is_apostrophe =
          text[at] == '\'' && is_letter(seen_before(text, at)) && is_letter(seen_after(text, at));
      galley.add(is_apostrophe ? U'’' : text[at]);
    }
  }
  return galley.finish();
}

Characters set_dashes(CharacterView text, CharacterView dialogue_dash, CharacterView dash) {
  LineBuilder galley;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_any_of(text[at], U"-–—")) {
      galley.add(text[at]);
      continue;
    }
    const CharacterView written = text.substr(at, text.find_first_not_of(U"-–—", at) - at);
    const char32_t before = seen_before(text, at);
    const char32_t after = seen_after(text, at + written.size() - 1);
    const bool is_long = written == U"—" || written == U"--";
    const bool is_spaced = written.size() == 1 && after == ' ' && (before == ' ' || before == '\n');
    // Not a range of numbers, a broken-off word, or a dash that is already tied to its word.
    const bool parts_words = (after == ' ' || is_letter(after)) && !is_any_of(before, U"\u00A0(«„“");
    const CharacterView wanted = before == '\n' ? dialogue_dash : dash;
    const bool is_changed = !wanted.empty() && parts_words && (is_long || is_spaced);
    galley.add_mark(is_changed ? wanted : written, is_changed ? k_gaps : U"", is_changed ? k_gaps : U"");
    at += written.size() - 1;
  }
  return galley.finish();
}

Characters set_spaces(CharacterView text, CharacterView spaced_marks, CharacterView quotes) {
  LineBuilder galley;
  for (size_t at = 0; at < text.size(); ++at) {
    const char32_t mark = text[at];
    const char32_t space = is_any_of(mark, U";!?") ? U'\u202F' : U'\u00A0';
    const char32_t after = seen_after(text, at);
    const bool ends_word = !is_any_of(seen_before(text, at), U"\n!?([") &&
                           (is_space(after) || is_any_of(after, U"!?.)") || is_any_of(after, quotes));
    const bool is_spaced = is_any_of(mark, spaced_marks);
    if (is_spaced && (mark == quotes[0] || mark == quotes[2])) {
      galley.add_mark(Characters{mark, space}, U"", k_gaps);
    } else if (is_spaced && (is_any_of(mark, quotes) || ends_word)) {  // not as in 10:30
      galley.add_mark(Characters{space, mark}, k_gaps, U"");
    } else {
      galley.add(mark);
    }
  }
  return galley.finish();
}

Characters set_line(Characters text, std::string_view source, UnitRole role, const Typography& typography) {
  const Characters quotes = to_utf32(typography.quotes);
  if (role == UnitRole::paragraph && !typography.dialogue_dash.empty() && !typography.dash.empty()) {
    const bool source_speaks = speech_in(plain_text(source)) != Speech::none;
    if (const auto marks = marks_of_speech(text, source_speaks, typography); !marks.empty()) {
      text = set_speech(text, marks);
    }
  }
  text = set_dashes(set_quotes(text, quotes), to_utf32(typography.dialogue_dash), to_utf32(typography.dash));
  return typography.spaced_marks.empty() ? text : set_spaces(text, to_utf32(typography.spaced_marks), quotes);
}

/// `set` gets the characters, with a place for each tag.
template <typename Set>
std::string set_around_tags(std::string_view tagged, Set set) {
  Characters text;
  std::vector<std::string_view> tags;
  for (const Piece& piece : split_tags(tagged)) {
    if (piece.tag) {
      tags.push_back(piece.text);
    }
    text += piece.tag ? Characters{k_tag_place} : to_utf32(collapse_spaces(piece.text));
  }
  std::string result;
  auto tag = tags.begin();
  for (const char32_t character : set(std::move(text))) {
    if (character == k_tag_place) {
      result += *tag++;
    } else {
      append_character(result, character);
    }
  }
  return result;
}

/// Each paragraph and note of a person's text by itself. Speech stays in the form that they gave it.
std::string set_marks_of_person(std::string_view tagged, std::string_view earlier, const Typography& typography) {
  std::string result;
  std::string paragraph;
  const auto end_paragraph = [&] {
    result += set_around_tags(std::exchange(paragraph, ""), [&](Characters text) {
      return set_line(std::move(text), "", UnitRole::label, typography);
    });
  };
  for (const Piece& piece : split_tags(tagged)) {
    if (piece.text == k_paragraph_break) {
      end_paragraph();
      result += piece.text;
    } else if (piece.text.ends_with(k_note_end) && piece.text != k_note_end && !contains(earlier, piece.text)) {
      paragraph.append(k_note_start)
          .append(set_marks_of_person(text_of_note(piece), "", typography))
          .append(k_note_end);
    } else {
      paragraph += piece.text;
    }
  }
  end_paragraph();
  return result;
}

}  // namespace

std::string typeset(std::string_view tagged, std::string_view source, UnitRole role, const Typography& typography) {
  return set_around_tags(tagged, [&](Characters text) { return set_line(std::move(text), source, role, typography); });
}

std::string typeset_changes(std::string_view typed, std::string_view earlier, const Typography& typography) {
  const std::string set = set_marks_of_person(typed, earlier, typography);
  const std::vector<TextEdit> changes = edits_between(earlier, typed);
  std::string result;
  size_t copied = 0;
  for (const TextEdit& mend : edits_between(typed, set)) {
    const auto touches = [&](const TextEdit& change) {
      return change.after.begin <= mend.before.end && mend.before.begin <= change.after.end;
    };
    // The two marks of a quotation go together, and a diff may take one of them for an old one.
    const bool is_quote = std::ranges::any_of(to_utf32(mend.after.in(set)), [&](char32_t character) {
      return is_any_of(character, to_utf32(typography.quotes));
    });
    if (std::ranges::any_of(changes, touches) ||
        (is_quote && set_marks_of_person(earlier, earlier, typography) == earlier)) {
      result.append(ByteRange{copied, mend.before.begin}.in(typed)).append(mend.after.in(set));
      copied = mend.before.end;
    }
  }
  return result.append(typed.substr(copied));
}

void typeset_all(Translations& translations, const Book& book, const Typography& typography) {
  for (size_t index = 0; index < book.units.size(); ++index) {
    const Unit& unit = book.units[index];
    if (auto& translation = translations.at(index); translation && *translation != unit.text) {
      translation = typeset(*translation, unit.text, unit.role, typography);
    }
  }
}

}  // namespace tomeglot
