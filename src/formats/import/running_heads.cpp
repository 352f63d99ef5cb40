#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/import/printed_lines.hpp"
#include "formats/units/headings.hpp"
#include "util/strings.hpp"

// A running head stands apart at the top or the foot of a page, and a page nearby has it too: in the same place and the
// same words, or with a number that counts the pages. Where most pages have one, all that stands in that place is one.
namespace tomeglot {
namespace {

constexpr double k_gap_of_head = 1.3;

long place_of(const PrintedLine& line) {
  return std::lround(line.top / 2) * 1000 + std::lround(line.height);
}

/// What such a line would share with its like on other pages.
std::vector<std::string> signatures_of(const PrintedLine& line) {
  constexpr std::string_view k_digits = "0123456789";
  const std::string& text = line.text;
  std::vector<std::string> signatures{fmt::format("{} {}", place_of(line), text)};
  for (size_t at = text.find_first_of(k_digits); at < text.size() && !looks_like_heading(text);) {
    const size_t end = std::min(text.find_first_not_of(k_digits, at), text.size());
    const auto number = parse_number<int>(std::string_view(text).substr(at, end - at));
    signatures.push_back(fmt::format("{} {}#{}#{}", place_of(line), text.substr(0, at), number.value_or(0) - line.page,
                                     text.substr(end)));
    at = text.find_first_of(k_digits, end);
  }
  return signatures;
}

/// The lines of a page that stand apart from its text: up to two rows at either end.
void add_outliers(std::vector<const PrintedLine*> page, double pitch, std::vector<const PrintedLine*>& outliers) {
  std::ranges::sort(page, {}, &PrintedLine::top);
  for (int end = 0; end < 2; ++end, std::ranges::reverse(page)) {
    for (size_t count = 1; count <= std::min<size_t>(page.size(), 3); ++count) {
      if (count == page.size() || std::abs(page[count]->top - page[count - 1]->top) > k_gap_of_head * pitch) {
        outliers.insert(outliers.end(), page.begin(), page.begin() + static_cast<long>(count));
        break;
      }
    }
  }
}

}  // namespace

void drop_running_heads(PrintedText& text) {
  std::map<int, std::vector<const PrintedLine*>> pages;
  for (const PrintedLine& line : text.lines) {
    pages[line.page].push_back(&line);
  }
  std::vector<const PrintedLine*> outliers;
  for (const auto& [number, lines] : pages) {
    add_outliers(lines, text.pitch, outliers);
  }

  std::set<std::pair<std::string, int>> seen;
  for (const PrintedLine* line : outliers) {
    std::ranges::for_each(signatures_of(*line),
                          [&](const std::string& signature) { seen.emplace(signature, line->page); });
  }
  std::set<const PrintedLine*> heads;
  std::map<long, std::set<int>> pages_with_head;
  for (const PrintedLine* line : outliers) {
    const auto is_nearby = [&](const std::string& signature) {
      return std::ranges::any_of(std::array{-2, -1, 1, 2},
                                 [&](int step) { return seen.contains({signature, line->page + step}); });
    };
    if (std::ranges::any_of(signatures_of(*line), is_nearby)) {
      heads.insert(line);
      pages_with_head[place_of(*line)].insert(line->page);
    }
  }
  for (const PrintedLine* line : outliers) {
    if (pages_with_head[place_of(*line)].size() * 2 > pages.size()) {
      heads.insert(line);
    }
  }

  std::vector<PrintedLine> kept;
  std::ranges::copy_if(text.lines, std::back_inserter(kept),
                       [&](const PrintedLine& line) { return !heads.contains(&line); });
  text.lines = std::move(kept);
}

}  // namespace tomeglot
