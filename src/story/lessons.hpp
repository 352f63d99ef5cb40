#pragma once

#include <functional>
#include <set>

#include "glossary/inflection.hpp"
#include "store/story.hpp"
#include "story/stemmed_words.hpp"

namespace tomeglot {

/// So many edits make a habit, and so many edited paragraphs a voice.
constexpr size_t k_edits_for_a_lesson = 5;

struct RewordedText {
  std::string text;
  bool is_certain = true;  ///< that each new word has the right ending
};

/// What people's edits and translations have taught, for later drafts. One thread uses it.
class Lessons {
 public:
  struct Choice : WordChoice {
    std::string id;
    bool is_dropped = false;
    std::string source_key;
  };

  struct Example : Precedent {
    std::string id;
    bool is_dropped = false;
    std::set<std::string> stems;  ///< of its source
  };

  /// Choices that are the same are added up.
  /// Only those `paragraphs` are used that are by a person, the latest last.
  Lessons(std::span<const WordChoice> choices, std::span<const Precedent> paragraphs, const LanguagePair& languages);

  /// The commonest first, and the latest first.
  const std::vector<Choice>& choices() const { return m_choices; }
  const std::vector<Example>& examples() const { return m_examples; }

  void mark_dropped(const std::function<bool(const std::string& id)>& is_dropped);

  /// Those that are not dropped, for the words that the source has. Of two for one word, the commoner wins.
  std::vector<const Choice*> choices_for(std::string_view source) const;

  /// Those that are not dropped, the one most like the source first.
  std::vector<const Example*> examples_for(std::string_view source) const;

  /// The translation with the wanted word for each that the choice replaces. Nothing if it does not apply.
  std::optional<RewordedText> apply(const Choice& choice, std::string_view source, std::string_view translation) const;

 private:
  void add_choices(std::span<const WordChoice> choices);
  void add_examples(std::span<const Precedent> paragraphs);
  std::string with_ending_of(std::string_view old, const std::string& wanted) const;

  WordStemmer m_sources;
  WordStemmer m_targets;
  Inflector m_inflector;
  std::vector<Choice> m_choices;
  std::vector<Example> m_examples;
};

}  // namespace tomeglot
