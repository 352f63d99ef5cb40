#pragma once

#include "glossary/scan.hpp"
#include "glossary/scan/system_dictionary.hpp"
#include "glossary/tokens.hpp"

// The steps of the scan: a finder collects each spelling with the evidence around it, the spellings of one person are
// grouped, each group is judged, and the groups that may still be one person are linked.
namespace tomeglot {

/// A paragraph of the story.
struct ScanPassage {
  std::string text;
  int chapter = 0;
  std::vector<std::string> emphasised;
  std::vector<Token> tokens;  ///< they point into `text`
};

struct Occurrence {
  size_t passage;
  size_t at;
  bool spoken = false;
  bool addressed = false;  ///< "Come, Mara!"
  size_t sentence = 0;     ///< its number in the book; 0 if that is unknown, or it may only repeat the name before it
};

/// How many of a name's mentions have each sign.
struct Evidence {
  size_t acts = 0;      ///< it says, asks or smiles
  size_t owns = 0;      ///< "Mara's"
  size_t governed = 0;  ///< after any preposition
  size_t placed = 0;    ///< after one that goes with places
  size_t articled = 0;
  double male = 0;  ///< the weight of the pronouns and verbs that follow it
  double female = 0;
  bool plain_words = false;  ///< the book has each of its words without a capital too
};

/// One way to write a name: "Miss Bennet".
struct NameForm {
  std::string text;
  std::string title;               ///< case-folded, as the words are
  std::vector<std::string> words;  ///< without the title, initials and particles
  std::string_view category;
  std::vector<Occurrence> occurrences;  ///< in the order of the book
  Evidence evidence;
  bool inflected = false;  ///< it is never seen in the nominative

  size_t count() const { return occurrences.size(); }
};

/// The forms that stand for one person or thing, the headword first.
using NameGroup = std::vector<const NameForm*>;

std::vector<NameForm> find_capitalised(const std::vector<ScanPassage>& passages, const Language& language);
std::vector<NameForm> find_unspaced(const std::vector<ScanPassage>& passages, const WordLists& lists);
std::vector<NameForm> find_coinages(const std::vector<ScanPassage>& passages, const WordLists& lists,
                                    const SystemDictionary& dictionary);

std::vector<NameGroup> group_forms(const std::vector<NameForm>& forms, const WordLists& lists);

/// Whether they often share a sentence, which two names of one person hardly do.
bool are_named_together(const NameGroup& first, const NameGroup& second);

/// Says which of the candidates are one person, and which are not. `groups` and `candidates` are in step.
void link_people(const std::vector<NameGroup>& groups, std::vector<Candidate>& candidates, const WordLists& lists);

/// Of a form that `find_capitalised` has found.
std::string_view judge_category(const NameForm& form, const WordLists& lists);
/// Mends what a form's own mentions could not tell, by comparing it with the other forms.
void reconsider_forms(std::vector<NameForm>& forms, const WordLists& lists, const SystemDictionary& dictionary);
Gender judge_gender(const NameGroup& group, const WordLists& lists);
/// Whether a title states that gender, or the whole book agrees on it.
bool is_beyond_doubt(Gender gender, const NameGroup& group, const WordLists& lists);
/// Only if they leave little doubt.
Gender gender_by_pronouns(const Evidence& evidence);
size_t count_mentions(const NameGroup& group);

/// `groups` and `candidates` are in step.
std::vector<NarratorHint> find_narrators(const std::vector<ScanPassage>& passages, const std::vector<NameGroup>& groups,
                                         const std::vector<Candidate>& candidates, const WordLists& lists);

/// Whether `at` is inside the quotation marks of Chinese or Japanese.
bool is_in_unspaced_speech(std::string_view text, size_t at);

}  // namespace tomeglot
