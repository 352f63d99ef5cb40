#include <algorithm>

#include "glossary/scan/name_form.hpp"

// Grouping joins only what is nearly certain. A link may rest on less, since each row keeps its own translation, and
// the model and the user can undo it. It still needs a sign for it, and nothing in the book against it.
namespace tomeglot {
namespace {

std::set<std::pair<size_t, bool>> sentences_of(const NameGroup& group) {
  std::set<std::pair<size_t, bool>> sentences;
  for (const NameForm* form : group) {
    for (const Occurrence& occurrence : form->occurrences) {
      if (occurrence.sentence != 0) {
        sentences.emplace(occurrence.sentence, occurrence.spoken);
      }
    }
  }
  return sentences;
}

bool meet_often(const std::set<std::pair<size_t, bool>>& first, const std::set<std::pair<size_t, bool>>& second) {
  const auto& [fewer, more] =
      std::minmax(first, second, [](const auto& a, const auto& b) { return a.size() < b.size(); });
  const size_t meetings = std::ranges::count_if(fewer, [&all = more](const auto& each) { return all.contains(each); });
  return meetings >= 2 && meetings * 20 >= fewer.size();
}

size_t count_narrated(const NameForm& form) {
  return std::ranges::count(form.occurrences, false, &Occurrence::spoken);
}

/// A group of people's names, with what links are judged by.
struct Bearer {
  const NameGroup* forms;
  Candidate* candidate;
  std::set<std::pair<size_t, bool>> sentences;
  std::string given;    ///< if it has a full name
  std::string surname;  ///< or its only word

  Gender gender() const { return candidate->entry.gender; }
  const std::string& source() const { return candidate->entry.source; }

  bool has_title(const WordLists& lists, std::string_view list) const {
    return std::ranges::any_of(*forms, [&](const NameForm* form) { return lists.has(list, form->title); });
  }

  /// By one word, with or without a title.
  bool is_narrated_as(const std::string& word) const {
    const size_t narrated = sum_of(
        *forms, [&](const NameForm* form) { return form->words == std::vector{word} ? count_narrated(*form) : 0; });
    return narrated >= 3 && narrated * 5 >= count_mentions(*forms);
  }
};

class Linker {
 public:
  Linker(const std::vector<NameGroup>& groups, std::vector<Candidate>& candidates, const WordLists& lists)
      : m_lists(lists) {
    for (size_t index = 0; index < groups.size(); ++index) {
      if (is_character(candidates[index].entry)) {
        const NameForm& fullest =
            **std::ranges::max_element(groups[index], {}, [](const NameForm* form) { return form->words.size() > 1; });
        m_people.push_back({&groups[index], &candidates[index], sentences_of(groups[index]),
                            fullest.words.size() > 1 ? fullest.words[0] : "", fullest.words.back()});
      }
    }
  }

  void link() {
    for (const Bearer& person : m_people) {
      for (const Bearer& other : m_people) {
        if (&person < &other && (are_namesakes_only(person, other) || meet_often(person.sentences, other.sentences))) {
          person.candidate->other_people.insert(other.source());
          other.candidate->other_people.insert(person.source());
        }
      }
    }
    for (const Bearer& person : m_people) {
      if (const Bearer* other = person.given.empty() ? only_bearer(person) : nullptr) {
        join(person, *other);
      }
    }
  }

 private:
  /// Thaddeus and Bartholomew Sholto.
  static bool are_namesakes_only(const Bearer& first, const Bearer& second) {
    return !first.given.empty() && !second.given.empty() && first.surname == second.surname;
  }

  static bool are_known_apart(const Bearer& first, const Bearer& second) {
    return are_opposite(first.gender(), second.gender()) || first.candidate->other_people.contains(second.source());
  }

  /// Mrs. and Miss are mother and daughter.
  bool differ_in_title(const Bearer& first, const Bearer& second) const {
    const auto is_wife = [&](const Bearer& each) { return each.has_title(m_lists, "titles.married"); };
    const auto is_maiden = [&](const Bearer& each) { return each.has_title(m_lists, "titles.unmarried"); };
    return (is_wife(first) && !is_wife(second) && is_maiden(second)) ||
           (is_wife(second) && !is_wife(first) && is_maiden(first));
  }

  /// Who else a surname can mean. A narrator keeps to one name for a person, so "Mr. Voss" is the father if the
  /// narration has both him and "Tom".
  const Bearer* only_bearer(const Bearer& person) const {
    std::vector<const Bearer*> family;
    for (const Bearer& other : m_people) {
      if (&other != &person && other.surname == person.surname && !are_opposite(person.gender(), other.gender()) &&
          !differ_in_title(person, other)) {
        family.push_back(&other);
      }
    }
    if (family.size() != 1) {
      return nullptr;
    }
    const Bearer& other = *family[0];
    const bool is_fuller = !other.given.empty() || &other < &person;
    const bool are_both_narrated = person.is_narrated_as(person.surname) &&
                                   other.is_narrated_as(other.given.empty() ? other.surname : other.given);
    return is_fuller && person.gender() == other.gender() && !are_both_narrated ? &other : nullptr;
  }

  /// The row with fewer mentions points at the other.
  static void join(const Bearer& first, const Bearer& second) {
    const auto [main, other] = std::minmax({&first, &second});
    if (!are_known_apart(first, second) && other->candidate->entry.same_as.empty()) {
      other->candidate->entry.same_as = main->source();
    }
  }

  const WordLists& m_lists;
  std::vector<Bearer> m_people;  ///< the most mentioned first
};

}  // namespace

bool are_named_together(const NameGroup& first, const NameGroup& second) {
  return meet_often(sentences_of(first), sentences_of(second));
}

void link_people(const std::vector<NameGroup>& groups, std::vector<Candidate>& candidates, const WordLists& lists) {
  Linker(groups, candidates, lists).link();
}

}  // namespace tomeglot
