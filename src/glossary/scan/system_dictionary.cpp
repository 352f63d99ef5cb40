#include "glossary/scan/system_dictionary.hpp"

#include <algorithm>

#include "glossary/word_lists.hpp"
#include "platform/system.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_listed_word = 63;  ///< in bytes
constexpr size_t k_first_bytes = 256;

size_t bucket_for(size_t size, unsigned char first_byte) {
  return (size * k_first_bytes) + first_byte;
}

template <typename Test>
bool any_in_bucket(std::string_view bucket, size_t size, const Test& test) {
  for (size_t at = 0; at < bucket.size(); at += size) {
    if (test(bucket.substr(at, size))) {
      return true;
    }
  }
  return false;
}

}  // namespace

SystemDictionary::SystemDictionary(const Language& language) : m_stemmer(language) {
  for (const std::string& name : WordLists::of(language).words("dictionaries")) {
    const fs::path path = word_list_folder() / to_path(name);
    if (!fs::is_regular_file(path)) {
      continue;
    }
    m_buckets.resize(bucket_for(k_longest_listed_word + 1, 0));
    const std::string text = read_file(path, 128 * k_mebibyte);
    size_t start = 0;
    bool is_plain = true;
    for (size_t at = 0; const char byte : text) {
      if (byte == '\n') {
        const std::string_view word(text.data() + start, at - start);
        if (is_plain) {
          add(word);
        } else if (!word.ends_with("'s") && !starts_with_capital(word)) {
          add(fold_case(word));
        }
        start = at + 1;
      }
      is_plain = byte == '\n' || (is_plain && byte >= 'a' && byte <= 'z');
      ++at;
    }
  }
}

bool SystemDictionary::has(std::string_view word) const {
  return !m_buckets.empty() && !word.empty() && word.size() <= k_longest_listed_word &&
         any_in_bucket(m_buckets[bucket_for(word.size(), word[0])], word.size(),
                       [&](std::string_view known) { return known == word; });
}

bool SystemDictionary::lacks_anything_like(const std::string& word) const {
  std::string swapped = word;  // "theatre"
  std::swap(swapped[word.size() - 1], swapped[word.size() - 2]);
  if (m_buckets.empty() || has(word) || has(m_stemmer.stem(word)) || has(swapped)) {
    return false;
  }
  const auto is_near = [&](std::string_view known) {
    return (known[0] == word[0] || known.back() == word.back()) && edit_distance<char>(known, word) <= 1;
  };
  for (size_t size = word.size() - 1; size <= std::min(word.size() + 1, k_longest_listed_word); ++size) {
    for (size_t bucket = bucket_for(size, 0); bucket < bucket_for(size + 1, 0); ++bucket) {
      if (any_in_bucket(m_buckets[bucket], size, is_near)) {
        return false;
      }
    }
  }
  return true;
}

void SystemDictionary::add(std::string_view word) {
  if (!word.empty() && word.size() <= k_longest_listed_word) {
    m_buckets[bucket_for(word.size(), word[0])] += word;
  }
}

}  // namespace tomeglot
