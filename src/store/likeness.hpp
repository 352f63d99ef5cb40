#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tomeglot {

/// A paragraph as the pairs of neighbouring words in it. Single words were rejected: any two paragraphs share many.
class WordPairs {
 public:
  WordPairs() = default;
  /// `wording` must outlive it.
  explicit WordPairs(std::string_view wording);

  /// Their hashes, sorted.
  const std::vector<uint64_t>& all() const { return m_pairs; }

  /// From 0 for nothing in common to 1 for the same words.
  double likeness_to(const WordPairs& other) const;

  /// Whether it could be a piece of the other, cut off or joined on.
  bool is_part_of(const WordPairs& whole) const;

 private:
  size_t count_shared(const WordPairs& other) const;

  std::string_view m_wording;
  std::vector<uint64_t> m_pairs;
};

}  // namespace tomeglot
