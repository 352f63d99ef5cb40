#include "story/phrasebook.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include "book/words.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_run = 3;
constexpr size_t k_most_places_tried = 20;
constexpr double k_least_weight = 10;

/// Where the sentences start, and where the last one ends.
std::vector<size_t> sentence_borders(std::string_view text) {
  std::vector<size_t> borders = sentence_starts(text);
  borders.insert(borders.begin(), 0);
  borders.push_back(text.size());
  return borders;
}

}  // namespace

Phrasebook::Phrasebook(std::span<const std::string> paragraphs) : m_counts(1) {
  for (const std::string& paragraph : paragraphs) {
    m_starts.push_back(m_words.size());
    for (const std::string_view word : words_in(paragraph)) {
      const WordId id = m_ids.try_emplace(fold_case(word), m_counts.size()).first->second;
      m_counts.resize(m_ids.size() + 1);
      ++m_counts[id];
      m_words.push_back(id);
    }
    m_words.push_back(0);
  }
  m_starts.push_back(m_words.size());
  m_runs.resize(m_words.size());
  std::iota(m_runs.begin(), m_runs.end(), 0);
  m_words.resize(m_words.size() + k_run);
  std::ranges::sort(m_runs, {},
                    [&](uint32_t at) { return std::tuple(m_words[at], m_words[at + 1], m_words[at + 2], at); });
}

std::vector<Phrasebook::Recurrence> Phrasebook::find(std::string_view text, size_t end, std::string_view names) const {
  const std::vector<WordId> name_words = ids_of(names);
  const std::set<WordId> weightless(name_words.begin(), name_words.end());
  std::vector<Recurrence> found;
  for (const std::string_view line : split_lines(text)) {
    const std::vector<WordId> words = ids_of(line);
    for (size_t at = 0; at + k_run <= words.size();) {
      const auto rest = std::span(words).subspan(at);
      const auto places = places_of(rest, m_starts[end]);
      size_t length = 0;
      size_t earliest = 0;
      double times = 0;
      for (const uint32_t place : places.first(std::min(places.size(), k_most_places_tried))) {
        const auto ends = std::ranges::mismatch(rest, std::span(m_words).subspan(place),
                                                [](WordId a, WordId b) { return a == b && a != 0; });
        if (const auto same = static_cast<size_t>(ends.in1 - rest.begin()); same > length) {
          std::tie(length, earliest, times) = std::tuple(same, place, 1);
        } else if (same == length) {
          ++times;
        }
      }
      double weight =
          sum_of(rest.first(length), [&](WordId word) { return weightless.contains(word) ? 0 : weigh(word); });
      weight *= 1 + std::log(std::max(times, 1.0)) / 2;  // a habit of speech needs no rare words
      if (weight < k_least_weight) {
        ++at;
        continue;
      }
      const auto paragraph = static_cast<size_t>(std::ranges::upper_bound(m_starts, earliest) - m_starts.begin() - 1);
      found.push_back({paragraph, earliest - m_starts[paragraph], length, weight});
      at += length;
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Recurrence::weight);
  return found;
}

std::vector<Phrasebook::WordId> Phrasebook::ids_of(std::string_view text) const {
  return transformed(words_in(text),
                     [&](std::string_view word) { return look_up(m_ids, fold_case(word)).value_or(0); });
}

/// Where the first three of some words stand before `end`, the earliest first.
std::span<const uint32_t> Phrasebook::places_of(std::span<const WordId> run, size_t end) const {
  const auto key = [&](size_t at) { return std::tuple(m_words[at], m_words[at + 1], m_words[at + 2], at); };
  const auto first = std::ranges::lower_bound(m_runs, std::tuple(run[0], run[1], run[2], size_t{0}), {}, key);
  return {first, std::ranges::lower_bound(first, m_runs.end(), std::tuple(run[0], run[1], run[2], end), {}, key)};
}

/// A word's surprise beyond that of "with" or "from". A short story is too small a sample to call any word common.
double Phrasebook::weigh(WordId word) const {
  constexpr double k_smallest_sample = 20'000;
  constexpr double k_common_share = 0.005;
  const double share = m_counts[word] / std::max(k_smallest_sample, static_cast<double>(m_words.size()));
  return std::max(0.0, std::log(k_common_share / share));
}

Precedent sentences_around(const Precedent& paragraph, size_t first_word, size_t word_count) {
  const auto& [source, translation, by_person] = paragraph;
  const std::vector<std::string_view> words = words_in(source);
  const std::vector<size_t> sources = sentence_borders(source);
  const std::vector<size_t> targets = sentence_borders(translation);
  const auto border_after = [&](size_t word) {
    return static_cast<size_t>(std::ranges::upper_bound(sources, offset_in(source, words.at(word))) - sources.begin());
  };
  const size_t first = border_after(first_word) - 1;
  const size_t last = border_after(first_word + word_count - 1);

  // Where sentences were joined or divided, it takes those that overlap the same share of the paragraph.
  size_t from = first;
  size_t to = last;
  if (sources.size() != targets.size()) {
    const size_t margin = (sources[last] - sources[first]) / 4;
    const auto border_from = [&](size_t offset) {
      return static_cast<size_t>(std::ranges::upper_bound(targets, offset * translation.size() / source.size()) -
                                 targets.begin());
    };
    to = std::min(border_from(sources[last] - margin), targets.size() - 1);
    from = std::min(border_from(sources[first] + margin), to) - 1;
  }
  return {tidy_line(source.substr(sources[first], sources[last] - sources[first])),
          tidy_line(translation.substr(targets[from], targets[to] - targets[from]))};
}

}  // namespace tomeglot
