#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "text/language.hpp"

struct sb_stemmer;

namespace tomeglot {

/// Cuts the endings off words. For a language that Snowball lacks, it changes nothing. Not for two threads at once.
class Stemmer {
 public:
  explicit Stemmer(const Language& language);

  /// `word` is in lower case.
  std::string stem(std::string_view word) const;

 private:
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> m_stemmer;
};

}  // namespace tomeglot
