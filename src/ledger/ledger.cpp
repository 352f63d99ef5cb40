#include "ledger/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "book/tags.hpp"
#include "ledger/gaps.hpp"
#include "util/lists.hpp"

namespace tomeglot {
namespace ledger {
namespace {

/// What a reader took from one file.
struct FileUnits {
  std::vector<const Unit*> prose;  ///< in order
  std::vector<const Unit*> labels;
};

std::map<std::string, FileUnits> units_by_file(const Book& book) {
  std::map<std::string, FileUnits> files;
  const auto file_of = [&](const Unit& unit) -> FileUnits& {
    const size_t colon = unit.place.rfind(':');
    return files[unit.place.substr(0, colon == std::string::npos ? 0 : colon)];
  };
  for (const Unit& unit : book.units) {
    (unit.role == UnitRole::label ? file_of(unit).labels : file_of(unit).prose).push_back(&unit);
  }
  for (const Unit& unit : book.repeats) {
    file_of(unit).labels.push_back(&unit);
  }
  return files;
}

/// A code may account for a page number, but not for a sentence, which no model would see there.
void add_marks(const Unit& unit, std::vector<std::string_view>& marks) {
  constexpr size_t k_longest_mark = 12;
  for (const Code& code : unit.codes) {
    const size_t letters = count_letters(code.text);
    if (code.meaning != Code::Meaning::literal && letters > 0 && letters <= k_longest_mark) {
      marks.emplace_back(code.text);
    }
  }
}

LetterRow letters_read(const FileUnits& units) {
  LetterRow row;
  std::vector<std::string_view> marks;
  for (const auto* group : {&units.prose, &units.labels}) {
    for (const Unit* unit : *group) {
      row.add(text_with_literals(unit->text, unit->codes));
      add_marks(*unit, marks);
    }
  }
  for (const std::string_view mark : marks) {
    row.add(mark);
  }
  return row;
}

class Bookkeeper {
 public:
  explicit Bookkeeper(const Book& book)
      : m_files(units_by_file(book)), m_chapters(std::max(1, static_cast<int>(book.chapters.size()))) {}

  void add(const VisibleFile& file) {
    LetterRow visible;
    for (const Paragraph& paragraph : file.text.paragraphs) {
      visible.add(paragraph.text);
      m_ledger.letters += count_letters(paragraph.text);
    }
    LetterRow exempt;
    for (const std::string& text : file.text.exempt) {
      exempt.add(text);
    }
    const FileUnits& units = m_files[file.path];
    const Match match = match_letters(std::move(visible), std::move(exempt), letters_read(units), units.prose.size());
    if (file.is_in_order && !units.prose.empty()) {
      for (const size_t index : std::exchange(m_before_next_chapter, {})) {
        m_ledger.unread[index].last_chapter = std::max(m_chapter, units.prose.front()->chapter);
      }
      m_chapter = units.prose.back()->chapter;
    }
    for (Gap& gap : describe_gaps(file.text.paragraphs, match.missing)) {
      UnreadText unread{
          file.path.empty() ? fmt::format("line {}", gap.line) : fmt::format("{}:{}", file.path, gap.line),
          std::move(gap.excerpt), gap.letters, 1, m_chapters};
      if (!units.prose.empty()) {
        place_between_anchors(unread, gap, match.anchors, units.prose);
      } else if (file.is_in_order) {
        unread.first_chapter = m_chapter;
        m_before_next_chapter.push_back(m_ledger.unread.size());
      }
      m_ledger.unread.push_back(std::move(unread));
    }
  }

  /// So that the record stays small, the last stretch that is listed stands for all after it.
  Ledger finish() {
    constexpr size_t k_most_listed = 1000;
    for (std::vector<UnreadText>& all = m_ledger.unread; all.size() > k_most_listed; all.pop_back()) {
      UnreadText& last = all[k_most_listed - 1];
      last.letters += all.back().letters;
      last.first_chapter = std::min(last.first_chapter, all.back().first_chapter);
      last.last_chapter = std::max(last.last_chapter, all.back().last_chapter);
    }
    return std::move(m_ledger);
  }

 private:
  static void place_between_anchors(UnreadText& unread, const Gap& gap, const std::vector<CommonItem>& anchors,
                                    const std::vector<const Unit*>& prose) {
    const auto earlier = std::ranges::lower_bound(anchors, gap.first_paragraph, {}, &CommonItem::before);
    const auto later = std::ranges::lower_bound(anchors, gap.last_paragraph, {}, &CommonItem::before);
    unread.first_chapter = prose[earlier == anchors.begin() ? 0 : (earlier - 1)->after]->chapter;
    const size_t next = later == anchors.end() ? prose.size() - 1 : later->after;
    // What stands before a heading is not under it.
    const bool is_before_heading = later != anchors.end() && next > 0 && prose[next]->role == UnitRole::heading;
    unread.last_chapter = std::max(unread.first_chapter, prose[is_before_heading ? next - 1 : next]->chapter);
  }

  std::map<std::string, FileUnits> m_files;
  int m_chapters;
  int m_chapter = 1;                          ///< the last in the files so far
  std::vector<size_t> m_before_next_chapter;  ///< what is unread in the files since then
  Ledger m_ledger;
};

}  // namespace
}  // namespace ledger

size_t Ledger::unread_letters() const {
  return sum_of(unread, &UnreadText::letters);
}

Ledger make_ledger(std::string_view bytes, std::string_view extension, std::string_view encoding, const Book& book) {
  ledger::Bookkeeper keeper(book);
  ledger::for_each_visible_file(bytes, extension, encoding, [&](const ledger::VisibleFile& file) { keeper.add(file); });
  return keeper.finish();
}

}  // namespace tomeglot
