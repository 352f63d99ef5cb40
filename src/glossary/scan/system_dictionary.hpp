#pragma once

#include <vector>

#include "text/stemmer.hpp"

namespace tomeglot {

/// The ordinary words of a language, from the lists in `word_list_folder`. It is empty if none is installed.
///
/// A scan asks about a few thousand words. Hashing half a million first would take longer than most scans, so the
/// words are only sorted into buckets, by their size and their first byte.
class SystemDictionary {
 public:
  explicit SystemDictionary(const Language& language);

  /// Words are case-folded.
  bool has(std::string_view word) const;

  /// One letter off is an old spelling, or dialect. An empty dictionary lacks nothing.
  bool lacks_anything_like(const std::string& word) const;

 private:
  void add(std::string_view word);

  Stemmer m_stemmer;
  std::vector<std::string> m_buckets;  ///< each holds its words end to end
};

}  // namespace tomeglot
