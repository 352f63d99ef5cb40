#include "store/likeness.hpp"

#include <algorithm>

#include "book/words.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {

WordPairs::WordPairs(std::string_view wording) : m_wording(wording) {
  std::string_view previous;
  for (const std::string_view word : words_in(wording)) {
    m_pairs.push_back(stable_hash(word, stable_hash(" ", stable_hash(previous))));
    previous = word;
  }
  m_pairs.push_back(previous.empty() ? stable_hash(wording) : stable_hash(" ", stable_hash(previous)));
  std::ranges::sort(m_pairs);
  m_pairs.erase(std::unique(m_pairs.begin(), m_pairs.end()), m_pairs.end());
}

size_t WordPairs::count_shared(const WordPairs& other) const {
  if (other.m_pairs.size() < m_pairs.size()) {
    return other.count_shared(*this);
  }
  return std::ranges::count_if(m_pairs, [&](uint64_t pair) { return std::ranges::binary_search(other.m_pairs, pair); });
}

double WordPairs::likeness_to(const WordPairs& other) const {
  constexpr size_t k_short_bytes = 40;
  const double by_pairs =
      2.0 * static_cast<double>(count_shared(other)) / static_cast<double>(m_pairs.size() + other.m_pairs.size());
  if (std::max(m_wording.size(), other.m_wording.size()) > k_short_bytes) {
    return by_pairs;
  }
  // In a line of a few words, one mended letter changes most of the pairs.
  const std::u32string ours = to_utf32(m_wording);
  const std::u32string theirs = to_utf32(other.m_wording);
  const auto longest = static_cast<double>(std::max({ours.size(), theirs.size(), size_t{1}}));
  const double by_letters = 1 - 2 * static_cast<double>(edit_distance<char32_t>(ours, theirs)) / longest;
  return m_wording == other.m_wording ? 1 : std::min(std::max(by_pairs, by_letters), 0.99);
}

bool WordPairs::is_part_of(const WordPairs& whole) const {
  constexpr double k_least_share = 0.7;
  return m_wording.size() < whole.m_wording.size() && has_letters(m_wording) &&
         (static_cast<double>(count_shared(whole)) >= k_least_share * static_cast<double>(m_pairs.size()) ||
          contains(whole.m_wording, m_wording));
}

}  // namespace tomeglot
