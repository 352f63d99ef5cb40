#include "ledger/gaps.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace tomeglot::ledger {
namespace {

/// Leads from a letter back to its place in the text.
class GapFinder {
 public:
  explicit GapFinder(const std::vector<Paragraph>& paragraphs) : m_paragraphs(paragraphs) {
    for (const Paragraph& paragraph : paragraphs) {
      m_starts.push_back(m_letters.size());
      m_letters += letters_of(paragraph.text, &m_offsets);
    }
    m_starts.push_back(m_letters.size());
  }

  /// If "The cat sat." is lost before "The dog ran.", the letters of "cat sat. The" are missing just as well. This
  /// picks the one with the best edges, within `room`.
  LetterRange aligned(LetterRange gap, LetterRange room) const {
    constexpr size_t k_farthest = 200;
    room = {std::max(room.begin, gap.begin - std::min(gap.begin, k_farthest)),
            std::min(room.end, gap.end + k_farthest)};
    while (gap.begin > room.begin && m_letters[gap.begin - 1] == m_letters[gap.end - 1]) {
      gap = {gap.begin - 1, gap.end - 1};
    }
    LetterRange best = gap;
    while (gap.end < room.end && m_letters[gap.begin] == m_letters[gap.end]) {
      gap = {gap.begin + 1, gap.end + 1};
      best = edge_at(gap.begin) + edge_at(gap.end) > edge_at(best.begin) + edge_at(best.end) ? gap : best;
    }
    return best;
  }

  /// Gaps must come in order.
  Gap describe(LetterRange range) {
    constexpr size_t k_excerpt = 60;
    constexpr size_t k_enough_bytes = 1000;
    Gap gap{paragraph_of(range.begin), paragraph_of(range.end - 1), line_of(range.begin), "", 0};
    for (size_t index = gap.first_paragraph; index <= gap.last_paragraph; ++index) {
      std::string_view text = m_paragraphs[index].text;
      text = text.substr(0, range.end < m_starts[index + 1] ? m_offsets[range.end] : text.size());
      text.remove_prefix(range.begin > m_starts[index] ? m_offsets[range.begin] : 0);
      gap.letters += count_letters(text);
      gap.excerpt += gap.excerpt.size() < k_enough_bytes ? " " + tidy_line(text) : "";
    }
    gap.excerpt = keep_start(tidy_line(gap.excerpt), k_excerpt);
    return gap;
  }

  size_t size() const { return m_letters.size(); }

 private:
  size_t paragraph_of(size_t letter) const {
    return static_cast<size_t>(std::ranges::upper_bound(m_starts, letter) - m_starts.begin()) - 1;
  }

  /// How good a place to cut it is before this letter.
  int edge_at(size_t letter) const {
    const size_t paragraph = paragraph_of(letter);
    if (m_starts[paragraph] == letter) {
      return 4;
    }
    const std::string_view text = m_paragraphs[paragraph].text;
    const size_t last = m_offsets[letter - 1];
    const std::string_view between = text.substr(last, m_offsets[letter] - last);
    if (between.find('\n') != std::string_view::npos) {
      return 3;
    }
    return between.empty() ? -1 : (is_letter(character_before(text, m_offsets[letter])) ? 0 : 2);
  }

  size_t line_of(size_t letter) {
    if (const size_t paragraph = paragraph_of(letter); paragraph != m_counted.paragraph) {
      m_counted = {paragraph};
    }
    const Paragraph& paragraph = m_paragraphs[m_counted.paragraph];
    m_counted.line_ends += static_cast<size_t>(
        std::count(paragraph.text.data() + m_counted.offset, paragraph.text.data() + m_offsets[letter], '\n'));
    m_counted.offset = m_offsets[letter];
    return paragraph.line + m_counted.line_ends;
  }

  /// How far lines have been counted, as one paragraph may hold a whole book.
  struct Counted {
    size_t paragraph = 0;
    size_t offset = 0;
    size_t line_ends = 0;
  };

  const std::vector<Paragraph>& m_paragraphs;
  Letters m_letters;
  std::vector<uint32_t> m_offsets;  ///< of each letter in its paragraph
  std::vector<size_t> m_starts;     ///< the first letter of each paragraph, and the end
  Counted m_counted;
};

}  // namespace

std::vector<Gap> describe_gaps(const std::vector<Paragraph>& paragraphs, const std::vector<LetterRange>& missing) {
  if (missing.empty()) {
    return {};
  }
  GapFinder finder(paragraphs);
  std::vector<Gap> gaps;
  LetterRange last{0, 0};
  for (size_t index = 0; index < missing.size(); ++index) {
    last = finder.aligned(missing[index],
                          {last.end, index + 1 < missing.size() ? missing[index + 1].begin : finder.size()});
    gaps.push_back(finder.describe(last));
  }
  return gaps;
}

}  // namespace tomeglot::ledger
