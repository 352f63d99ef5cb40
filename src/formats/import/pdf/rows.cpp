#include "formats/import/pdf/rows.hpp"

#include <cmath>
#include <optional>

#include "text/unicode.hpp"

namespace tomeglot::pdf {
namespace {

using Words = std::vector<Word>;

bool is_one_letter(const Word& word) {
  const std::u32string characters = to_utf32(word.text);
  return characters.size() <= 3 && std::ranges::count_if(characters, is_letter) == 1;
}

/// Or under its upper half, where WeasyPrint may start the first line.
bool stands_against(const Box& word, const Box& cap, double height) {
  const double distance = word.left - cap.right;
  const double depth = (word.middle() - cap.top) / cap.height();
  return (depth >= 0 && depth <= 1 && distance >= -cap.width() / 2 && distance <= 1.5 * height) ||
         (depth > 0.25 && depth < 0.5 && std::abs(word.left - cap.left) < height / 4);
}

/// The first word of each line that stands against a large letter, from the top down.
std::vector<Word*> words_beside(const Word& cap, Words& words, double height) {
  std::vector<Word*> beside;
  for (Word& word : words) {
    if (&word == &cap || !stands_against(word.box, cap.box, height)) {
      continue;
    }
    if (word.box.height() * 1.5 > cap.box.height()) {
      return {};  // "A Study", in the type of a title
    }
    const bool is_same_row = !beside.empty() && word.box.middle() - beside.back()->box.middle() < height / 2;
    if (!is_same_row) {
      beside.push_back(&word);
    } else if (word.box.left < beside.back()->box.left) {
      beside.back() = &word;
    }
  }
  // The box of a letter is taller than its ink, and may reach a line that runs over it or under it.
  std::erase_if(beside, [&](const Word* first) {
    return std::ranges::any_of(words, [&](const Word& word) {
      return &word != &cap && &word != first && std::abs(word.box.middle() - first->box.middle()) < height / 2 &&
             word.box.left < first->box.left && word.box.right > cap.box.left + height / 4 && has_letters(word.text);
    });
  });
  return beside;
}

/// Shrinks each into its first line, and lets the lines beside it start at the margin. `words` run from the top down.
void settle_drop_caps(Words& words) {
  constexpr int k_most_on_a_page = 50;
  const double height = quantile_of(transformed(words, [](const Word& word) { return word.box.height(); }), 0.5, 0);
  int tried = 0;
  for (Word& cap : words) {
    if (cap.box.height() < 1.5 * height || !is_one_letter(cap) || ++tried > k_most_on_a_page) {
      continue;
    }
    const std::vector<Word*> beside = words_beside(cap, words, height);
    if (beside.empty()) {
      continue;
    }
    cap.is_drop_cap = true;
    const Box& first = beside[0]->box;
    cap.box = {std::min(cap.box.left, first.left - height / 100), first.left, first.top, first.bottom};
    std::for_each(beside.begin() + 1, beside.end(), [&](Word* word) { word->box.left = cap.box.left; });
  }
}

void sort_downwards(Words& words) {
  std::ranges::stable_sort(words, {}, [](const Word& word) { return word.box.middle(); });
}

std::vector<Row> group_by_height(Words words, int column) {
  sort_downwards(words);
  std::vector<Row> rows;
  const auto is_in_row = [](const Box& box, const Words& row) {
    const Box& last = row.back().box;
    const double smaller = std::min(box.height(), last.height());
    const double reach = 0.3 * std::min(box.height() + last.height(), 3 * smaller);  // enough for a raised mark
    return box.middle() - last.middle() <= reach && box.middle() - row[0].box.middle() <= box.height();
  };
  for (Word& word : words) {
    if (rows.empty() || !is_in_row(word.box, rows.back().words)) {
      rows.push_back({{}, column});
    }
    rows.back().words.push_back(std::move(word));
  }
  for (Row& row : rows) {
    std::ranges::stable_sort(row.words, {}, [](const Word& word) { return word.box.left; });
  }
  return rows;
}

/// Grown, so that the words of a line touch.
std::pair<double, double> reach_of(const Word& word) {
  const double space = 0.4 * word.box.height();
  return {word.box.left - space, word.box.right + space};
}

bool crosses(const Word& word, double place) {
  return reach_of(word).first < place && place < reach_of(word).second;
}

/// The place away from the margins that the fewest words cross.
std::optional<double> clearest_place(const Words& words) {
  std::vector<std::pair<double, int>> edges;
  for (const Word& word : words) {
    edges.insert(edges.end(), {{reach_of(word).first, 1}, {reach_of(word).second, -1}});
  }
  std::ranges::sort(edges);
  std::optional<double> clearest;
  int fewest = 0;
  int crossing = 0;
  for (size_t index = 0; index + 1 < edges.size(); ++index) {
    crossing += edges[index].second;
    const double place = (edges[index].first + edges[index + 1].first) / 2;
    const double share = (place - edges[0].first) / (edges.back().first - edges[0].first);
    if (share > 0.25 && share < 0.75 && edges[index].first < place && (!clearest || crossing < fewest)) {
      clearest = place;
      fewest = crossing;
    }
  }
  return clearest;
}

/// It has many lines of prose on either side, and only such as a title across it.
std::optional<double> find_gutter(const Words& words) {
  constexpr size_t k_narrowest_column = 18;  // in bytes; a table of contents has less on one side
  const auto place = clearest_place(words);
  if (!place) {
    return std::nullopt;
  }
  const auto across = std::ranges::count_if(words, [&](const Word& word) { return crosses(word, *place); });
  for (const bool is_left : {false, true}) {
    Words side;
    std::ranges::copy_if(words, std::back_inserter(side),
                         [&](const Word& word) { return (word.box.left < *place) == is_left; });
    const size_t bytes = sum_of(side, [](const Word& word) { return word.text.size(); });
    const std::vector<Row> rows = group_by_height(std::move(side), 0);
    if (std::ssize(rows) < 4 + 3 * across || bytes < k_narrowest_column * rows.size()) {
      return std::nullopt;
    }
  }
  return place;
}

void add_rows(Words words, int column, bool runs_from_right, std::vector<Row>& rows) {
  constexpr int k_last_to_divide = 2;
  const auto gutter = column <= k_last_to_divide ? find_gutter(words) : std::nullopt;
  Words first;
  Words second;
  const auto add_columns = [&] {
    if (!first.empty() || !second.empty()) {
      add_rows(std::exchange(first, {}), 2 * column + 1, runs_from_right, rows);
      add_rows(std::exchange(second, {}), 2 * column + 2, runs_from_right, rows);
    }
  };
  for (Row& row : group_by_height(std::move(words), column)) {
    if (!gutter || std::ranges::any_of(row.words, [&](const Word& word) { return crosses(word, *gutter); })) {
      add_columns();
      rows.push_back(std::move(row));
      continue;
    }
    for (Word& word : row.words) {
      ((word.box.left < *gutter) != runs_from_right ? first : second).push_back(std::move(word));
    }
  }
  add_columns();
}

}  // namespace

std::vector<Row> rows_of_page(std::vector<Word> words, bool runs_from_right) {
  sort_downwards(words);
  settle_drop_caps(words);
  std::vector<Row> rows;
  add_rows(std::move(words), 0, runs_from_right, rows);
  return rows;
}

}  // namespace tomeglot::pdf
