#include <algorithm>
#include <map>
#include <unordered_set>

#include "glossary/scan/name_form.hpp"
#include "text/stemmer.hpp"
#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/files.hpp"
#include "util/strings.hpp"

// A coined word with no capital shows by being a frequent noun that is in italics, or a compound, or in no dictionary.
namespace tomeglot {
namespace {

/// The system's lists of words. Without one, no word counts as unknown.
class SystemDictionary {
 public:
  explicit SystemDictionary(const Language& language) : m_stemmer(language) {
    for (const std::string& name : WordLists::of(language).words("dictionaries")) {
      if (const fs::path path = fs::path("/usr/share/dict") / name; fs::is_regular_file(path)) {
        const std::string text = fold_case(read_file(path, 64 * k_mebibyte));
        for (const std::string_view word : split_lines(text)) {
          m_words.emplace(word);
        }
      }
    }
  }

  bool has(const std::string& word) const { return m_words.contains(word) || m_words.contains(m_stemmer.stem(word)); }

  /// One letter off is an old spelling, or dialect.
  bool lacks_anything_like(const std::string& word) const {
    if (m_words.empty() || has(word)) {
      return false;
    }
    std::string swapped = word;
    std::swap(swapped[word.size() - 1], swapped[word.size() - 2]);
    return !has(swapped) && std::ranges::none_of(m_words, [&](const std::string& known) {
      return known.size() + 1 >= word.size() && known.size() <= word.size() + 1 &&
             (known[0] == word[0] || known.back() == word.back()) && edit_distance<char>(known, word) <= 1;
    });
  }

 private:
  Stemmer m_stemmer;
  std::unordered_set<std::string> m_words;
};

struct SmallWord {
  NameForm form;
  size_t emphasised = 0;
};

void collect_small_words(std::map<std::string, SmallWord>& words, const ScanPassage& passage, size_t number,
                         const WordLists& lists) {
  constexpr size_t k_shortest = 4;
  const std::vector<Token>& tokens = passage.tokens;
  for (size_t first = 0, end = 0; first < tokens.size(); first = end) {
    bool plain = true;
    for (end = first; end == first || (end < tokens.size() && tokens[end].gap == Gap::hyphen); ++end) {
      plain = plain && !tokens[end].capital && !lists.has("common", tokens[end].folded);
    }
    const std::string_view text = text_between(tokens[first], tokens[end - 1]);
    if (plain && count_characters(text) >= k_shortest) {
      SmallWord& word = words[std::string(text)];
      word.form.sightings.push_back({number, static_cast<size_t>(text.data() - passage.text.data())});
      word.form.evidence.articled += tokens[first].joins() && lists.has("articles", tokens[first - 1].folded) ? 1 : 0;
      word.emphasised += std::ranges::count(passage.emphasised, text) > 0 ? 1 : 0;
    }
  }
}

}  // namespace

std::vector<NameForm> find_coinages(const std::vector<ScanPassage>& passages, const Language& language) {
  constexpr size_t k_words_per_mention = 12'000;
  const WordLists& lists = WordLists::of(language);
  std::map<std::string, SmallWord> words;
  size_t length = 0;
  for (size_t number = 0; number < passages.size(); ++number) {
    collect_small_words(words, passages[number], number, lists);
    length += passages[number].tokens.size();
  }
  const SystemDictionary dictionary(language);
  std::vector<NameForm> forms;
  for (auto& [text, word] : words) {
    const size_t count = word.form.count();
    const bool is_frequent_noun =
        count >= std::clamp<size_t>(length / 2000, 3, 6) && word.form.evidence.articled * 2 >= count;
    const size_t hyphen = text.rfind('-');
    bool coined = word.emphasised >= 3 && word.emphasised * 4 >= count * 3 && !dictionary.has(text);
    if (is_frequent_noun && hyphen != std::string::npos) {
      coined =
          coined || (count * k_words_per_mention >= length && !lists.has("everyday_heads", text.substr(hyphen + 1)) &&
                     !dictionary.has(replace_all(text, "-", "")));
    } else if (is_frequent_noun) {
      coined = coined || dictionary.lacks_anything_like(fold_case(text));
    }
    if (coined) {
      word.form.text = text;
      word.form.words = {fold_case(text)};
      word.form.category = k_term;
      forms.push_back(std::move(word.form));
    }
  }
  return forms;
}

}  // namespace tomeglot
