#include <cmath>

#include "formats/import/pdf/layout.hpp"
#include "formats/units/headings.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// The page decides where it can: by a gap, an indent, or a line that stops although the next word would have fitted.
// The words decide only the rest.
namespace tomeglot::pdf {
namespace {

constexpr std::u32string_view k_opening_quotes = U"“‘«„\"「『";

bool starts_in_small_letters(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line);
  const char32_t first = words.empty() ? U' ' : character_at(words[0], 0);
  return to_upper(first) != first;
}

bool starts_with_bullet(std::string_view line) {
  return is_any_of(character_at(line, 0), U"•◦▪‣●");
}

bool starts_list_item(std::string_view line) {
  const size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  return starts_with_bullet(line) || (digits > 0 && is_any_of(character_at(line, digits), U".) "));
}

/// The place between two lines.
class Seam {
 public:
  Seam(const Layout& layout, size_t first, size_t index)
      : m_layout(layout),
        m_so_far(std::span(layout.lines).subspan(first, index - first)),
        m_last(m_so_far.back()),
        m_next(layout.lines[index]),
        m_after(index + 1 < layout.lines.size() ? &layout.lines[index + 1] : nullptr),
        m_em(layout.em),
        m_is_mid_sentence(!m_last.is_finished && starts_in_small_letters(m_next.printed->text)) {}

  Break decide(const PrintedText& text) const {
    const Line& last = *m_last.printed;
    const Line& next = *m_next.printed;
    const bool is_same_size = std::abs(last.size - next.size) < 0.07 * last.size;
    if (next.cell == Block::Cell::same) {
      return Break::none;
    }
    if (!next.drop_cap.empty() || starts_with_bullet(next.text) || last.cell != Block::Cell::none ||
        next.cell != Block::Cell::none) {
      return Break::paragraph;
    }
    if (text.is_large(last) || text.is_large(next)) {
      return is_same_size && !m_next.starts_column() && m_next.step < 1.4 ? Break::none : Break::paragraph;
    }
    if (!is_same_size || m_next.follows_gap()) {
      // A tall sign pushes its line down.
      return m_is_mid_sentence && !stops_short() && m_next.step < 1.35 ? Break::none : Break::paragraph;
    }
    if (m_layout.is_centred(m_last) && !is_level(m_last.indent, m_next.indent)) {
      return m_is_mid_sentence ? Break::none : Break::paragraph;
    }
    if (stops_short()) {
      return goes_on_as_verse() ? Break::line : Break::paragraph;
    }
    return starts_after_full_line() ? Break::paragraph : Break::none;
  }

 private:
  bool is_level(double first, double second) const { return std::abs(first - second) < m_em / 2; }

  /// How far the block, such as a quotation, is set in. It may be as far from the other margin.
  double inset() const {
    const double indent = m_so_far.size() > 1 ? m_last.indent : std::min(m_last.indent, m_next.indent);
    return m_layout.is_paragraph_indent(indent) && m_so_far.size() == 1 ? 0
                                                                        : std::clamp(indent, 0.0, m_last.measure / 6);
  }

  bool stops_short() const {
    const double room = m_last.room - inset();
    const double spare = room - m_next.printed->first_word_width;
    if (m_is_mid_sentence) {
      return spare > m_em && room > m_last.measure / 3;
    }
    // Words may be tied, so where the page shows paragraphs otherwise it takes a clear case.
    const bool has_other_signs = m_layout.indent > 0 || (m_layout.is_spaced && !m_next.starts_column());
    if (has_other_signs || !(m_last.is_finished || m_last.printed->text.ends_with("—"))) {
      const bool may_go_on =
          has_other_signs && !m_next.starts_column() ? is_level(m_next.indent, inset()) : !m_last.is_finished;
      return spare > 3 * m_em && (!may_go_on || room - m_next.printed->tied_width > m_em);
    }
    return m_layout.is_justified ? room > m_em / 2 : spare > m_em / 3;
  }

  bool goes_on_as_verse() const {
    if (looks_like_heading(m_last.printed->text) || starts_list_item(m_next.printed->text)) {
      return false;
    }
    const bool is_set_in =
        m_last.indent > m_em / 2 && m_next.indent > m_em / 2 && !m_layout.is_paragraph_indent(m_next.indent);
    if (m_next.starts_column()) {
      return is_set_in && !m_last.is_finished;
    }
    if (m_layout.indent == 0) {
      return m_layout.is_spaced;
    }
    const auto is_full = [&](const SetLine& line) { return line.room < inset() + m_em; };
    const bool ends_prose = m_so_far.size() > 1 && is_full(m_so_far.rbegin()[1]) &&
                            (m_last.is_finished || m_layout.is_paragraph_indent(m_next.indent - m_last.indent));
    if (ends_prose || (is_full(m_next) && !m_is_mid_sentence)) {
      return false;  // paragraphs of prose, as in a letter
    }
    const bool is_title = m_last.printed->runs[0].look.strong || !has_letters(m_last.printed->text);
    return is_set_in || (!m_last.is_finished && !is_title && is_level(m_next.indent, 0));
  }

  bool starts_after_full_line() const {
    if (m_is_mid_sentence) {
      return false;
    }
    const double shift = m_next.indent - m_last.indent;
    if (m_layout.is_paragraph_indent(shift)) {
      return true;
    }
    if (m_so_far.size() == 1 && m_layout.is_paragraph_indent(m_next.indent)) {
      // Or else both are lines of a quotation that is set in as far.
      return m_last.is_finished || m_last.printed->text.ends_with("—");
    }
    if (!m_last.is_finished) {
      return false;
    }
    if (m_so_far.size() > 1 && !is_level(shift, 0) && (shift > 0 || m_next.starts_column())) {
      return true;
    }
    const bool is_title = !m_next.is_finished && m_after != nullptr && m_after->follows_gap() && m_next.room > 3 * m_em;
    return m_next.starts_column() && (m_layout.indent == 0 || is_title) && starts_overleaf();
  }

  /// A sentence and a full line end with the column, in a book without indents. Nothing on the page tells.
  bool starts_overleaf() const {
    const std::string& next = m_next.printed->text;
    const char32_t first = character_at(next, 0);
    if (starts_in_small_letters(next)) {
      return false;
    }
    if (is_in_speech()) {
      return first == U'“';  // a speech of several paragraphs opens its quotes anew
    }
    if (is_any_of(first, k_opening_quotes) || first == U'—') {
      return true;
    }
    // Typesetters do not leave one line of a paragraph alone on a page.
    return m_last.printed->text.ends_with("”") || m_so_far.size() == 1 ||
           (m_after != nullptr && m_after->follows_gap());
  }

  bool is_in_speech() const {
    constexpr ptrdiff_t k_lines_searched = 100;
    const auto end = m_so_far.rbegin() + std::min(std::ssize(m_so_far), k_lines_searched);
    for (auto line = m_so_far.rbegin(); line != end; ++line) {
      const std::u32string text = to_utf32(line->printed->text);
      if (const size_t quote = text.find_last_of(U"“”«»"); quote != std::u32string::npos) {
        return is_any_of(text[quote], k_opening_quotes);
      }
    }
    return false;
  }

  const Layout& m_layout;
  std::span<const SetLine> m_so_far;
  const SetLine& m_last;
  const SetLine& m_next;
  const SetLine* m_after;
  double m_em;
  bool m_is_mid_sentence;
};

}  // namespace

Break break_before(const Layout& layout, const PrintedText& text, size_t first, size_t index) {
  return Seam(layout, first, index).decide(text);
}

}  // namespace tomeglot::pdf
