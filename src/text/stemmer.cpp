#include "text/stemmer.hpp"

#include <libstemmer.h>

namespace tomeglot {

Stemmer::Stemmer(const Language& language)
    : m_stemmer(sb_stemmer_new(language.code.c_str(), "UTF_8"), sb_stemmer_delete) {}

std::string Stemmer::stem(std::string_view word) const {
  if (!m_stemmer) {
    return std::string(word);
  }
  const sb_symbol* stem =
      sb_stemmer_stem(m_stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
  if (stem == nullptr) {
    throw std::bad_alloc();
  }
  return {stem, stem + sb_stemmer_length(m_stemmer.get())};
}

}  // namespace tomeglot
