#include "exchange/word/sent_text.hpp"

#include <algorithm>
#include <utility>

#include "exchange/word/labelled.hpp"
#include "exchange/word/own_notes.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

StyledText unlabelled(const StyledText& styled, ByteRange range) {
  StyledText bare = styled.slice(range);
  const std::vector<UnitLabel> labels = find_labels(bare.text);
  std::for_each(labels.rbegin(), labels.rend(), [&](const UnitLabel& label) {
    bare.text.erase(label.range.begin, label.range.end - label.range.begin);
    bare.looks.erase(label.range.begin, label.range.end - label.range.begin);
  });
  return bare;
}

/// Two units in one paragraph are parted by a joint, by a line break, or else by a space.
std::vector<UnitStretch> stretches_of(const StyledText& styled) {
  using enum UnitLabel::Kind;
  const std::vector<UnitLabel> labels = find_labels(styled.text);
  std::vector<UnitStretch> stretches;
  size_t start = 0;
  for (size_t index = 0; index < labels.size(); ++index) {
    const UnitLabel& label = labels[index];
    if (label.kind == joint) {
      continue;
    }
    size_t end = styled.text.size();
    if (index + 1 < labels.size()) {
      const UnitLabel& next = labels[index + 1];
      const std::string_view between = ByteRange{label.range.end, next.range.begin}.in(styled.text);
      const size_t border = between.find(contains(between, {&k_line_sign, 1}) ? k_line_sign : ' ');
      end = next.kind == joint ? next.range.begin : label.range.end + (border == std::string_view::npos ? 0 : border);
    }
    const bool is_joined = !stretches.empty() && labels[index - 1].kind == joint;
    stretches.push_back(
        {label.unit, unlabelled(styled, {std::exchange(start, end), end}), label.kind == later_part, is_joined});
  }
  return stretches.empty() ? std::vector<UnitStretch>{{std::nullopt, styled}} : stretches;
}

}  // namespace

SentText::SentText(const Handout& handout, WordLayout layout) {
  const std::string bytes = labelled_docx(handout, layout);
  WordText text = read_word_text(ZipArchive(bytes, handout.book_name));
  std::set<size_t> own_notes;
  for (WordParagraph& note : notes_of(text)) {
    if (std::ranges::count(find_labels(note.styled.text), UnitLabel::Kind::own_note, &UnitLabel::kind) > 0) {
      own_notes.insert(note.note);
    } else {
      note.untracked = without_labels(note.untracked);
      notes.push_back(std::move(note));
    }
  }
  fold_notes_in(text, own_notes);
  for (WordParagraph& paragraph : text.paragraphs) {
    std::vector<UnitStretch> found = stretches_of(paragraph.styled);
    paragraph.styled = unlabelled(paragraph.styled, {0, paragraph.styled.text.size()});
    paragraph.untracked = without_labels(paragraph.untracked);
    if (!is_blank(paragraph.styled.words())) {
      paragraphs.push_back(std::move(paragraph));
      stretches.push_back(std::move(found));
    }
  }
  comments = std::move(text.comments);
  std::ranges::for_each(comments, [](WordComment& comment) { comment.text = without_labels(comment.text); });
}

}  // namespace tomeglot
