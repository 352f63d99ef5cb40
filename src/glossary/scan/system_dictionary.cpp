#include "glossary/scan/system_dictionary.hpp"

#include <algorithm>

#include "glossary/word_lists.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/files.hpp"
#include "util/strings.hpp"

namespace tomeglot {

SystemDictionary::SystemDictionary(const Language& language) : m_stemmer(language) {
  for (const std::string& name : WordLists::of(language).words("dictionaries")) {
    const fs::path path = fs::path("/usr/share/dict") / name;
    const std::string text = fs::is_regular_file(path) ? read_file(path, 128 * k_mebibyte) : "";
    for (const std::string_view word : split(text, '\n')) {
      if (!word.empty() && !starts_with_capital(word)) {
        m_words.insert(fold_case(word));
      }
    }
  }
}

bool SystemDictionary::has(const std::string& word) const {
  return m_words.contains(word);
}

bool SystemDictionary::lacks_anything_like(const std::string& word) const {
  if (m_words.empty() || has(word) || has(m_stemmer.stem(word))) {
    return false;
  }
  std::string swapped = word;  // "theatre"
  std::swap(swapped[word.size() - 1], swapped[word.size() - 2]);
  return !has(swapped) && std::ranges::none_of(m_words, [&](const std::string& known) {
    return known.size() + 1 >= word.size() && known.size() <= word.size() + 1 &&
           (known[0] == word[0] || known.back() == word.back()) && edit_distance<char>(known, word) <= 1;
  });
}

}  // namespace tomeglot
