#include "book/own_marks.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "book/text_edits.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct OwnPair {
  char letter;
  ByteRange range;
};

struct OwnPoint {
  size_t at;
  std::string note;  ///< with its tags; empty for a break
};

struct OwnMarks {
  std::string text;  ///< without them
  std::vector<OwnPair> pairs;
  std::vector<OwnPoint> points;
  bool is_joined = false;
};

bool may_have_own_marks(std::string_view tagged) {
  return contains_any(tagged, {"0>", "0/>"});
}

/// A pair that lacks an end reaches that of the text, as it does in a piece that was cut from a longer one.
OwnMarks take_out_own_marks(std::string_view tagged) {
  OwnMarks marks{.is_joined = is_joined(tagged)};
  std::string& text = marks.text;
  std::map<char, size_t> open;
  for (const Piece& piece : split_tags(tagged)) {
    if (!piece.tag || !piece.tag->is_own()) {
      const bool is_spaced = text.empty() || text.ends_with(' ');
      text += piece.text.substr(is_spaced && piece.text.starts_with(' ') ? 1 : 0);
      continue;
    }
    const auto [shape, letter, number] = *piece.tag;
    if (shape == Tag::Shape::opening) {
      open.emplace(letter, text.size());
    } else if (shape == Tag::Shape::closing) {
      marks.pairs.push_back({letter, {look_up(open, letter).value_or(0), text.size()}});
      open.erase(letter);
    } else if (letter == k_break_letter) {
      text += text.empty() || text.ends_with(' ') ? "" : " ";
      marks.points.push_back({text.size()});
    } else if (piece.text.starts_with(k_note_start)) {
      marks.points.push_back({text.size(), std::string(text_of_note(piece))});
      if (marks.points.back().note.empty()) {
        marks.points.pop_back();
      }
    }
  }
  for (const auto& [letter, start] : open) {
    marks.pairs.push_back({letter, {start, text.size()}});
  }
  if (text.ends_with(' ')) {
    text.pop_back();
  }
  return marks;
}

class OwnMarkSpeller {
 public:
  explicit OwnMarkSpeller(const OwnMarks& marks)
      : m_marks(marks), m_next(marks.points.begin()), m_looks(marks.text.size(), 0) {
    for (const auto& [letter, range] : marks.pairs) {
      for (size_t at = range.begin; at < std::min(range.end, m_looks.size()); ++at) {
        m_looks[at] |= look_of(letter);
      }
    }
  }

  std::string spell() {
    std::vector<int> around;  // the source's own italics and bold
    for (const Piece& piece : split_tags(m_marks.text)) {
      const ByteRange range = range_of(piece.text, m_marks.text);
      if (!piece.tag) {
        add_text(range, around.empty() ? 0 : around.back());
        continue;
      }
      add_points_up_to(range.begin);
      if (piece.tag->shape == Tag::Shape::opening) {
        add_due_break();
        around.push_back((around.empty() ? 0 : around.back()) | look_of(piece.tag->letter));
      } else if (piece.tag->shape == Tag::Shape::closing && !around.empty()) {
        around.pop_back();
      }
      m_text += piece.text;
      m_is_at_start = false;
    }
    add_points_up_to(SIZE_MAX);
    return m_has_words ? std::string(m_marks.is_joined ? k_joint : "") + m_text : m_marks.text;
  }

 private:
  static int look_of(char letter) { return letter == 'i' ? 1 : (letter == 'b' ? 2 : 0); }

  /// A note may have italics and bold, and nothing else.
  static std::string tidy_note(std::string_view note) {
    OwnMarks marks = take_out_own_marks(tidy_line(join(split_tags(note), "", [](const Piece& piece) {
      return std::string(!piece.tag || piece.tag->is_own() ? piece.text : "");
    })));
    marks.points.clear();
    marks.is_joined = false;
    return OwnMarkSpeller(marks).spell();
  }

  void add_points_up_to(size_t offset) {
    for (; m_next != m_marks.points.end() && m_next->at <= offset; ++m_next) {
      if (m_next->note.empty()) {
        m_is_break_due = m_has_words;
      } else if (const std::string note = tidy_note(m_next->note); !is_blank(note)) {
        add_due_break();
        m_text.append(k_note_start).append(note).append(k_note_end);
      }
    }
  }

  void add_due_break() {
    if (std::exchange(m_is_break_due, false)) {
      m_text.append(m_text.ends_with(' ') ? "" : " ").append(k_paragraph_break);
      m_is_at_start = true;
    }
  }

  void add_text(ByteRange range, int given) {
    const std::string& text = m_marks.text;
    const auto look_at = [&](size_t at) { return m_looks[at] & ~given; };
    for (size_t at = range.begin; at < range.end;) {
      add_points_up_to(at);
      if (text[at] == ' ') {
        m_text += m_is_at_start ? "" : " ";
        ++at;
        continue;
      }
      const size_t limit = m_next == m_marks.points.end() ? range.end : std::min(range.end, m_next->at);
      const int look = look_at(at);
      size_t end = at;
      for (size_t next = at; next < limit && (text[next] == ' ' || look_at(next) == look); ++next) {
        end = text[next] == ' ' ? end : next + 1;
      }
      add_due_break();
      const bool is_italic = (look & look_of('i')) != 0;
      const bool is_bold = (look & look_of('b')) != 0;
      m_text.append(is_bold ? "<b0>" : "").append(is_italic ? "<i0>" : "").append(text, at, end - at);
      m_text.append(is_italic ? "</i0>" : "").append(is_bold ? "</b0>" : "");
      m_has_words = true;
      m_is_at_start = false;
      at = end;
    }
  }

  const OwnMarks& m_marks;
  std::vector<OwnPoint>::const_iterator m_next;
  std::vector<int> m_looks;  ///< for each byte
  std::string m_text;
  bool m_has_words = false;
  bool m_is_at_start = false;   ///< of a paragraph after a break
  bool m_is_break_due = false;  ///< it waits for words, so that no paragraph is empty
};

}  // namespace

bool is_left_out(std::string_view tagged) {
  return is_blank(plain_text(tagged));
}

std::string_view text_of_note(const Piece& note) {
  return note.text.substr(k_note_start.size(), note.text.size() - k_note_start.size() - k_note_end.size());
}

std::string without_own_marks(std::string_view tagged) {
  return may_have_own_marks(tagged) ? take_out_own_marks(tagged).text : std::string(tagged);
}

std::string with_notes_in_brackets(std::string_view tagged) {
  return without_own_marks(join(split_tags(tagged), "", [](const Piece& piece) {
    const bool is_note = piece.text.starts_with(k_note_start) && piece.text.ends_with(k_note_end);
    return is_note ? " [" + plain_text(text_of_note(piece)) + "]" : std::string(piece.text);
  }));
}

std::string with_own_marks_of(std::string_view marked, std::string_view text) {
  OwnMarks marks = may_have_own_marks(marked) ? take_out_own_marks(marked) : OwnMarks{};
  if (marks.pairs.empty() && marks.points.empty() && !marks.is_joined) {
    return std::string(text);
  }
  if (marks.text != text) {
    const OffsetMap map(marks.text, text);
    for (OwnPair& pair : marks.pairs) {
      pair.range = {map.start(pair.range.begin), map.end(pair.range.end)};
    }
    for (OwnPoint& point : marks.points) {
      point.at = point.note.empty() ? map.start(point.at) : map.end(point.at);
    }
    std::ranges::stable_sort(marks.points, {}, &OwnPoint::at);
    marks.text = text;
  }
  return OwnMarkSpeller(marks).spell();
}

}  // namespace tomeglot
