#include "glossary/short_forms.hpp"

#include <algorithm>

#include "book/words.hpp"
#include "glossary/tokens.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

const Token& noun_among(const std::vector<Token>& tokens, const WordLists& lists) {
  const auto noun = std::ranges::find_if(tokens, [&](const Token& token) {
    return lists.has_trait("noun_first") && !lists.ends_in("attribute_endings", token.folded);
  });
  return noun == tokens.end() ? tokens.back() : *noun;
}

std::vector<std::string> parts_of_name(std::string_view name, const Language& language) {
  return is_unspaced_word(name)
             ? transformed(split_words(name), [](std::string_view part) { return std::string(part); })
             : telling_words(name, WordLists::of(language));
}

}  // namespace

std::vector<std::string> telling_words(std::string_view name, const WordLists& lists) {
  std::vector<Token> tokens = tokenize(name);
  const auto narrow = [&](const auto& is_idle) {
    if (!std::ranges::all_of(tokens, is_idle)) {
      std::erase_if(tokens, is_idle);
    }
  };
  while (tokens.size() > 1 && (lists.has("titles", tokens[0].folded) || lists.has("articles", tokens[0].folded))) {
    tokens.erase(tokens.begin());
  }
  narrow([](const Token& token) { return !token.capital; });
  narrow([&](const Token& token) { return !token.capital && lists.has("common", token.folded); });
  narrow([&](const Token& token) {
    const size_t end = token.text.data() + token.text.size() - name.data();
    return count_characters(token.text) == 1 || (end + 1 < name.size() && name[end] == '.');
  });
  if (tokens.size() > 1 && !tokens[0].capital && (lists.has_trait("noun_first") || lists.has_trait("noun_last"))) {
    return {std::string(noun_among(tokens, lists).text)};
  }
  return transformed(tokens, [](const Token& token) { return std::string(token.text); });
}

Alias translated_part(const GlossaryEntry& entry, std::string_view alias, const LanguagePair& languages) {
  std::vector<Alias> spellings{{entry.source, entry.target}};
  std::ranges::copy_if(entry.aliases, std::back_inserter(spellings),
                       [](const Alias& each) { return !each.target.empty(); });
  std::vector<std::string> words;
  std::vector<std::string> renderings;
  for (const std::string& word : parts_of_name(alias, languages.source)) {
    for (const Alias& spelling : spellings) {
      const std::vector<std::string> sources = parts_of_name(spelling.source, languages.source);
      const std::vector<std::string> targets = parts_of_name(spelling.target, languages.target);
      if (const size_t index = std::ranges::find(sources, word) - sources.begin();
          index < sources.size() && sources.size() == targets.size()) {
        words.push_back(word);
        renderings.push_back(targets[index]);
        break;
      }
    }
  }
  return {join(words, " "), join(renderings, " ")};
}

std::string target_of_spelling(const GlossaryEntry& entry, std::string_view spelling, const LanguagePair& languages) {
  if (spelling == entry.source) {
    return entry.target;
  }
  const auto alias = std::ranges::find(entry.aliases, spelling, &Alias::source);
  if (alias != entry.aliases.end() && !alias->target.empty()) {
    return alias->target;
  }
  const Alias part = translated_part(entry, spelling, languages);
  return part.source == spelling ? part.target : "";
}

}  // namespace tomeglot
