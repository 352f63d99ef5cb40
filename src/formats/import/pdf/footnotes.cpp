#include <cmath>
#include <map>
#include <span>

#include "formats/import/pdf/lines.hpp"
#include "formats/text/wrapping.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// A footnote starts with a mark that stands raised in the text above it, and runs to the next one or to the foot of the
// column. Left where it is printed, it would cut in two the paragraph that goes on overleaf.
namespace tomeglot::pdf {
namespace {

std::string_view mark_in(const Inline& run) {
  return run.look.raised && count_characters(run.text) <= 5 ? trim(run.text) : "";
}

/// An asterisk is high on the line by its shape, and so is printed like any letter.
void raise_asterisks(Line& line) {
  for (const Inline& run : std::exchange(line.runs, {})) {
    for (const char& byte : run.text) {
      Look look = run.look;
      look.raised |= byte == '*';
      append_run(line.runs, {&byte, 1}, look, run.index);
    }
  }
}

class FootnoteReader {
 public:
  explicit FootnoteReader(PrintedText& text) : m_text(text) {}

  /// Returns how many of the lines are not notes.
  size_t read_column(std::span<Line> lines) {
    m_marks.clear();
    if (std::ranges::any_of(lines, [&](const Line& line) {
          return m_text.is_small(line) && line.text.starts_with('*') && has_letters(line.text);
        })) {
      std::ranges::for_each(lines, raise_asterisks);
    }
    size_t first = 0;
    for (; first < lines.size() && !(first > 0 && starts_notes(lines.subspan(first))); ++first) {
      for (Inline& run : std::span(lines[first].runs).subspan(1)) {
        m_marks.try_emplace(std::string(mark_in(run)), &run);
      }
      m_marks.erase("");
    }
    first = start_of_overflow(lines, first);
    for (Line& line : lines.subspan(first)) {
      if (const std::string label = label_of(line); m_marks.contains(label)) {
        start_note(line, label);
      }
      if (!line.runs.empty()) {
        m_notes.back().push_back(std::move(line));
      }
    }
    m_had_notes = first < lines.size();
    return first;
  }

  std::vector<std::vector<Line>> finish() { return std::move(m_notes); }

 private:
  static std::string label_of(const Line& line) {
    const std::string_view mark = mark_in(line.runs[0]);
    const std::string_view text = line.runs[0].text;
    return std::string(mark.empty() ? text.substr(0, text.find_first_of(" .)")) : mark);
  }

  bool starts_notes(std::span<const Line> rest) const {
    const Line& line = rest[0];
    return m_marks.contains(label_of(line)) && (m_text.is_small(line) || line.runs[0].look.raised) &&
           rest.back().size < 1.05 * line.size;
  }

  /// The end of a note that did not fit on the last page stands before the notes of this one.
  size_t start_of_overflow(std::span<const Line> lines, size_t end) const {
    if (!m_had_notes || m_notes.back().empty() || looks_finished(m_notes.back().back().text)) {
      return end;
    }
    const double size = m_notes.back().back().size;
    size_t start = end;
    while (start > 0 && m_text.is_small(lines[start - 1]) && std::abs(lines[start - 1].size - size) < size / 20) {
      --start;
    }
    return start == 0 ? end : start;
  }

  /// The note and its mark get a new number when the book is written.
  void start_note(Line& line, const std::string& label) {
    Inline& mark = *m_marks.extract(label).mapped();
    mark = {.kind = Inline::Kind::note_mark, .text = label, .link = place_of_note(m_notes.size()), .is_declared = true};
    m_text.dropped.push_back({Dropped::Reason::note_number, line.page, label + " " + label});
    m_notes.emplace_back();

    size_t length = std::min(line.text.find_first_not_of(" .)", label.size()), line.text.size());
    line.text.erase(0, length);
    for (Inline& run : line.runs) {
      const size_t cut = std::min(length, run.text.size());
      run.text.erase(0, cut);
      length -= cut;
    }
    std::erase_if(line.runs, [](const Inline& run) { return run.text.empty(); });
  }

  PrintedText& m_text;
  std::map<std::string, Inline*> m_marks;  ///< of this column, with no note yet
  std::vector<std::vector<Line>> m_notes;
  bool m_had_notes = false;  ///< the last column
};

}  // namespace

std::vector<std::vector<Line>> take_out_footnotes(PrintedText& text) {
  FootnoteReader reader(text);
  std::vector<Line> kept;
  for (auto first = text.lines.begin(); first != text.lines.end();) {
    const auto last = std::find_if(first, text.lines.end(), [&](const Line& line) {
      return line.page != first->page || line.column != first->column;
    });
    const size_t count = reader.read_column({first, last});
    std::move(first, first + static_cast<long>(count), std::back_inserter(kept));
    first = last;
  }
  text.lines = std::move(kept);
  return reader.finish();
}

}  // namespace tomeglot::pdf
