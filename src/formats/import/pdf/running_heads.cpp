#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "book/book.hpp"
#include "formats/import/pdf/lines.hpp"
#include "formats/units/headings.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

// A running head stands apart in the top or the bottom margin, where other pages have no text. That alone is never
// enough to drop a line: it must also recur in its place, count the pages, or repeat a title among lines that do.
namespace tomeglot::pdf {
namespace {

using Lines = std::vector<const Line*>;

/// Moves out of `page` the lines that a gap or smaller type parts from the rest: up to two small groups at its start.
void take_outliers(Lines& page, double pitch, Lines& outliers) {
  constexpr size_t k_largest_group = 3;
  const auto is_gap_before = [&](size_t index) {
    return index == page.size() || std::abs(page[index]->box.middle() - page[index - 1]->box.middle()) > 1.3 * pitch ||
           page[index - 1]->size < 0.85 * page[index]->size;
  };
  for (int group = 0; group < 2; ++group) {
    for (size_t count = 1; count <= std::min(page.size(), k_largest_group); ++count) {
      if (is_gap_before(count)) {
        outliers.insert(outliers.end(), page.begin(), page.begin() + static_cast<long>(count));
        page.erase(page.begin(), page.begin() + static_cast<long>(count));
        break;
      }
    }
  }
}

/// A book with one note on each page numbers them as it does its pages.
bool is_footnote(const Line& line, const Lines& page) {
  const std::string_view label = std::string_view(line.runs[0].text).substr(0, line.runs[0].text.find_first_of(" .)"));
  return has_letters(line.text) && std::ranges::any_of(page, [&](const Line* above) {
           return above->box.top < line.box.top &&
                  std::ranges::any_of(
                      above->runs, [&](const Inline& run) { return run.look.raised && run.text == label; });
         });
}

/// From the top down.
Lines lines_in_margins(const PrintedText& text) {
  const auto height_of = [](const Line* line) { return line->box.middle(); };
  std::map<size_t, Lines> pages;
  for (const Line& line : text.lines) {
    pages[line.page].push_back(&line);
  }
  Lines outliers;
  std::vector<double> tops;
  std::vector<double> bottoms;
  for (auto& [number, lines] : pages) {
    std::ranges::stable_sort(lines, {}, height_of);
    const Lines all = lines;
    Lines apart;
    for (int end = 0; end < 2; ++end, std::ranges::reverse(lines)) {
      take_outliers(lines, text.pitch, apart);
    }
    std::ranges::copy_if(apart, std::back_inserter(outliers),
                         [&](const Line* line) { return !is_footnote(*line, all); });
    if (!lines.empty()) {
      tops.push_back(lines[0]->box.top);
      bottoms.push_back(lines.back()->box.bottom);
    }
  }
  const double top = quantile_of(tops, 0.05, 0);
  const double bottom = quantile_of(bottoms, 0.95, 0);
  std::erase_if(outliers, [&](const Line* line) { return height_of(line) > top && height_of(line) < bottom; });
  std::ranges::stable_sort(outliers, {}, height_of);
  return outliers;
}

/// By how much each number in the line is ahead of its page. The number of "Chapter 3" does not count pages.
std::vector<long> offsets_of(const Line& line) {
  constexpr std::string_view k_digits = "0123456789";
  const std::string_view text = line.text;
  std::vector<long> offsets;
  for (size_t at = text.find_first_of(k_digits); at < text.size();) {
    const size_t end = std::min(text.find_first_not_of(k_digits, at), text.size());
    const auto number = parse_number<int>(text.substr(at, end - at));
    const bool counts_chapters = at > 0 && !contains(trim(text.substr(0, at)), " ") && looks_like_heading(text);
    if (number && !counts_chapters) {
      offsets.push_back(*number - static_cast<long>(line.page));
    }
    at = text.find_first_of(k_digits, end);
  }
  return offsets;
}

bool is_bare_number(const Line& line) {
  std::string capitals = line.text;
  std::ranges::for_each(capitals, [](char& c) { c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
  return has_letters(line.text) ? capitals != line.text && is_roman_numeral(capitals) : !offsets_of(line).empty();
}

std::string letters_in(std::string_view text) {
  return fold_case(join(split_words(text), "", [](std::string_view word) { return std::string(word); }));
}

class HeadFinder {
 public:
  explicit HeadFinder(const PrintedText& text) : m_text(text) {
    for (const Line& line : text.lines) {
      ++m_wordings[letters_in(line.text)];
    }
  }

  std::set<const Line*> find() {
    const Lines candidates = lines_in_margins(m_text);
    for (auto first = candidates.begin(); first != candidates.end();) {
      auto last = std::adjacent_find(first, candidates.end(), [&](const Line* upper, const Line* lower) {
        return lower->box.middle() - upper->box.middle() > m_text.size / 2;
      });
      last += last == candidates.end() ? 0 : 1;
      search_place({first, last});
      first = last;
    }
    // A page that opens a chapter has its number in another place than the rest.
    for (const Line* line : candidates) {
      if (!has_letters(line->text) && !m_text.is_large(*line) &&
          std::ranges::any_of(offsets_of(*line), [&](long offset) { return m_offsets.contains(offset); })) {
        m_heads.insert(line);
      }
    }
    return std::move(m_heads);
  }

 private:
  /// What a head shares with its like on other pages.
  std::vector<std::string> signatures_of(const Line& line) const {
    std::vector<std::string> signatures{fmt::format("{} {}", std::lround(line.size), line.text)};
    for (const long offset : m_text.is_large(line) ? std::vector<long>() : offsets_of(line)) {
      signatures.push_back(fmt::format("#{}", offset));
    }
    return signatures;
  }

  void search_place(const Lines& lines) {
    std::set<std::pair<std::string, size_t>> seen;
    for (const Line* line : lines) {
      std::ranges::for_each(signatures_of(*line), [&](const std::string& each) { seen.emplace(each, line->page); });
    }
    Lines heads;
    std::ranges::copy_if(lines, std::back_inserter(heads), [&](const Line* line) {
      return std::ranges::any_of(signatures_of(*line), [&](const std::string& signature) {
        return std::ranges::any_of(std::array{line->page - 2, line->page - 1, line->page + 1, line->page + 2},
                                   [&](size_t page) { return seen.contains({signature, page}); });
      });
    });
    if (heads.size() * 3 < lines.size()) {
      return;
    }
    for (const Line* head : heads) {
      m_heads.insert(head);
      std::ranges::for_each(offsets_of(*head), [&](long offset) { m_offsets.insert(offset); });
    }
    const double size = quantile_of(transformed(heads, &Line::size), 0.5, 0);
    for (const Line* line : lines) {
      const bool is_title = has_letters(line->text) && m_wordings.at(letters_in(line->text)) > 1;
      const bool has_page_number =
          std::ranges::any_of(offsets_of(*line), [&](long offset) { return m_offsets.contains(offset); });
      if (line->size < 1.05 * size && (is_title || has_page_number || is_bare_number(*line))) {
        m_heads.insert(line);
      }
    }
  }

  const PrintedText& m_text;
  std::unordered_map<std::string, int> m_wordings;  ///< how many lines have these letters
  std::set<long> m_offsets{0};                      ///< of the printed page numbers
  std::set<const Line*> m_heads;
};

}  // namespace

void drop_running_heads(PrintedText& text) {
  const std::set<const Line*> heads = HeadFinder(text).find();
  std::vector<Line> kept;
  for (Line& line : text.lines) {
    if (heads.contains(&line)) {
      const auto reason = is_bare_number(line) ? Dropped::Reason::page_number : Dropped::Reason::running_head;
      text.dropped.push_back({reason, line.page, line.drop_cap + line.text});
    } else {
      kept.push_back(std::move(line));
    }
  }
  text.lines = std::move(kept);
}

}  // namespace tomeglot::pdf
