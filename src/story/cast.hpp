#pragma once

#include <map>
#include <span>

#include "glossary/glossary.hpp"
#include "store/records.hpp"

namespace tomeglot {

/// A character's card at one moment of the story.
struct Character {
  std::string name;
  const GlossaryEntry* entry = nullptr;  ///< with the aliases, if the glossary has one
  Gender gender = Gender::unknown;
  std::vector<StoryFact> facts;  ///< those that stand
};

/// All that has been said about the characters, and what of it stands when.
///
/// A model that reads one passage at a time wavers between ты and вы, which is the very fault to prevent. So its first
/// word stands until the story itself takes a turn, or two passages in a row disagree. A person's word outranks it
/// from then on, and a gender in the glossary outranks both.
class Cast {
 public:
  Cast(const Glossary& glossary, std::span<const StoryFact> facts);

  /// Facts can be learnt in any order.
  void learn(StoryFact fact);
  void learn(const Summary& summary, Moment moment);

  /// The glossary's name for someone, by whichever of their entries or aliases they are called.
  std::string name_of(const std::string& spelling) const;

  Character character(const std::string& name, Moment moment) const;

  /// The name may be empty, and the gender unknown.
  Character narrator(Moment moment) const;

  /// Everyone's card, with each fact that ever stood, in the order of the story.
  std::vector<Character> history() const;

 private:
  using Reports = std::multimap<Moment, StoryFact>;
  using Topic = std::pair<Trait, std::string>;  ///< with whom it concerns

  Character blank_card(const std::string& name) const;

  const Glossary& m_glossary;
  std::map<std::string, const GlossaryEntry*> m_entries;
  std::map<std::string, std::map<Topic, Reports>> m_reports;  ///< by who
  Reports m_narrators;
};

/// Without the names that are neither among its people nor in the glossary: models fill a name that they lack with
/// "unknown", "none" or a sentence. A summary is stored as it came, as it may be older than the glossary.
std::vector<StoryFact> credible_facts(const Summary& summary, const Glossary& glossary);

/// "Holmes addresses Watson formally (вы)"
std::string describe_fact(const StoryFact& fact, const Language& target);

}  // namespace tomeglot
