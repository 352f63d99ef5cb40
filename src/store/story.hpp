#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "util/names.hpp"

// What is remembered of a story. All of it is stamped, so that a prompt gets what is true by then.
namespace tomeglot {

struct Moment {
  int volume = 1;
  int chapter = 0;
  size_t part = 0;  ///< orders the chunks of a volume

  auto operator<=>(const Moment&) const = default;
};

enum class Trait { gender, speech, narrator, address };
constexpr Names<Trait, 4> k_traits{{"gender", "speech", "narrator", "address"}};

constexpr std::string_view k_formal = "formal";
constexpr std::string_view k_informal = "informal";

/// Who says so. The later ones are the more trusted.
enum class Authority {
  passage,  ///< a model's impression of one passage
  turn,     ///< the same, where the story itself makes the change
  person,
};
constexpr Names<Authority, 3> k_authorities{{"passage", "turn", "person"}};

/// One line of a character's card.
struct StoryFact {
  std::string who;  ///< may be empty for a narrator
  Trait trait = Trait::gender;
  std::string value;  ///< a gender, also for a narrator; words on speech; formal or informal. Empty if unknown.
  std::string whom;   ///< the one who is addressed
  Authority authority = Authority::passage;
  Moment since;
};

/// A summary.
struct Episode {
  Moment until;
  std::string text;
};

/// A paragraph as it was translated, without tags.
struct Precedent {
  std::string source;
  std::string translation;
  bool by_person = false;  ///< so it shows the voice that is wanted
};

/// Where the source has one word, a person puts their own in the place of the models'.
struct WordChoice {
  std::string source;
  std::string instead_of;  ///< one or more, with commas between
  std::string wanted;
  size_t count = 0;  ///< how often they did so
  std::map<std::string, std::string>
      forms;  ///< what they put for which form, case-folded. A series does not keep these.
};

/// What one volume or several hand on to the next.
struct SeriesMemory {
  std::vector<StoryFact> facts;
  std::vector<Episode> episodes;  ///< in reading order
  std::optional<Episode> fold;    ///< the latest summary of all that went before
  std::vector<Precedent> precedents;
  std::vector<WordChoice> choices;  ///< also those that are too rare so far to be a habit
};

}  // namespace tomeglot
