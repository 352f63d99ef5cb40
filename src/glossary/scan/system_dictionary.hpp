#pragma once

#include <unordered_set>

#include "text/stemmer.hpp"

namespace tomeglot {

/// The ordinary words of a language, from the lists in /usr/share/dict. It is empty if none is installed.
class SystemDictionary {
 public:
  explicit SystemDictionary(const Language& language);

  /// Words are case-folded.
  bool has(const std::string& word) const;

  /// One letter off is an old spelling, or dialect. An empty dictionary lacks nothing.
  bool lacks_anything_like(const std::string& word) const;

 private:
  Stemmer m_stemmer;
  std::unordered_set<std::string> m_words;
};

}  // namespace tomeglot
