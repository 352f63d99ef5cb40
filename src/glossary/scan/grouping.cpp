#include <algorithm>
#include <list>
#include <map>

#include "glossary/scan/name_form.hpp"

// A wrong merge gives somebody a relative's gender, and a missed one merely costs a row. So a short form joins a person
// only if that person is by far the likeliest to be meant, and is otherwise an entry of its own.
namespace tomeglot {
namespace {

constexpr size_t k_near = 60;  ///< in paragraphs

struct Person {
  std::string given;
  std::string surname;
  NameGroup forms;
  Gender gender = Gender::unknown;

  size_t count_of(bool (*test)(const NameForm&, const Person&)) const {
    return sum_of(forms, [&](const NameForm* form) { return test(*form, *this) ? form->count() : 0; });
  }
};

bool is_full_name(const NameForm& form, const Person& /*person*/) {
  return form.words.size() > 1;
}

bool is_first_name(const NameForm& form, const Person& person) {
  return form.words.size() == 1 && form.words[0] == person.given;
}

bool has_surname(const NameForm& form, const Person& person) {
  return form.words.back() == person.surname;
}

bool is_any_form(const NameForm& /*form*/, const Person& /*person*/) {
  return true;
}

bool holds_words_of(const NameForm& longer, const NameForm& shorter) {
  return std::ranges::all_of(shorter.words,
                             [&](const std::string& word) { return std::ranges::count(longer.words, word) > 0; });
}

/// "Huck" for "Huckleberry", but not "Paul" for "Paula".
bool is_short_for(const std::string& pet, const std::string& name) {
  return pet.size() >= 3 && name.size() >= pet.size() + 3 && name.starts_with(pet);
}

/// Keeps those who are called by this title with their full names, if there are any, and says so.
bool narrow_to_title(std::vector<Person*>& people, const std::string& title) {
  const auto lacks_it = [&](const Person* person) {
    return std::ranges::count(person->forms, title, &NameForm::title) == 0;
  };
  if (std::ranges::all_of(people, lacks_it)) {
    return false;
  }
  std::erase_if(people, lacks_it);
  return true;
}

/// Whether they ever come within a few pages of each other.
bool are_near(const NameGroup& group, const NameForm& form) {
  return std::ranges::any_of(group, [&](const NameForm* other) {
    return std::ranges::any_of(other->occurrences, [&](const Occurrence& occurrence) {
      const auto next = std::ranges::lower_bound(
          form.occurrences, occurrence.passage - std::min(occurrence.passage, k_near), {}, &Occurrence::passage);
      return next != form.occurrences.end() && next->passage <= occurrence.passage + k_near;
    });
  });
}

/// "Mr. Voss" is not the "Mr. John Voss" whom he is often seen beside, even if the book names no other.
Person* unless_beside(Person* person, const NameForm& form) {
  return person != nullptr && !person->given.empty() && are_named_together(person->forms, {&form}) ? nullptr : person;
}

/// A narrator keeps to one name for a person, so the other is heard only in speech.
bool is_only_spoken(const NameGroup& group) {
  const size_t spoken =
      sum_of(group, [](const NameForm* form) { return std::ranges::count_if(form->occurrences, &Occurrence::spoken); });
  return spoken * 5 >= count_mentions(group) * 4;
}

class NameSorter {
 public:
  /// `forms` are those of people, the most mentioned first.
  NameSorter(const NameGroup& forms, const WordLists& lists) : m_lists(lists) {
    NameGroup bare;
    NameGroup titled;
    for (const NameForm* form : forms) {
      if (form->words.size() > 1) {
        add_full_name(*form);
      } else {
        (form->title.empty() ? bare : titled).push_back(form);
        (form->title.empty() ? m_bare : m_titled)[form->words[0]] += form->count();
      }
    }
    std::erase_if(bare, [&](const NameForm* form) { return add_first_name(*form); });
    std::ranges::for_each(titled, [&](const NameForm* form) { add_titled(*form); });
    std::ranges::for_each(bare, [&](const NameForm* form) { add_surname(*form); });
    merge_nicknames();
  }

  const std::list<Person>& people() const { return m_people; }

 private:
  using People = std::vector<Person*>;

  template <typename Test>
  People those_who(Gender gender, const Test& test) {
    People found;
    for (Person& person : m_people) {
      if (test(person) && !are_opposite(person.gender, gender)) {
        found.push_back(&person);
      }
    }
    return found;
  }

  /// The one with twice the mentions of any other.
  static Person* likeliest(People people, bool (*counted)(const NameForm&, const Person&)) {
    std::ranges::stable_sort(people, std::greater{}, [&](const Person* each) { return each->count_of(counted); });
    const bool leads =
        people.size() == 1 || (people.size() > 1 && people[0]->count_of(counted) >= 2 * people[1]->count_of(counted));
    return leads ? people[0] : nullptr;
  }

  void join_or_start(Person* person, const NameForm& form, const std::string& given, const std::string& surname) {
    person = person != nullptr ? person : &m_people.emplace_back(Person{given, surname});
    person->forms.push_back(&form);
    person->gender = judge_gender(person->forms, m_lists);
  }

  bool are_nicknames(const std::string& first, const std::string& second) const {
    return first != second && std::ranges::any_of(m_lists.rows("nicknames"), [&](const WordLists::Row& row) {
             return (row[0] == first && std::ranges::count(row, second) > 0) ||
                    (row[0] == second && std::ranges::count(row, first) > 0);
           });
  }

  void add_full_name(const NameForm& form) {
    const std::string& given = form.words[0];
    if (m_lists.has("of", form.words[1])) {
      join_or_start(nullptr, form, "", "");
      return;
    }
    const People same = those_who(judge_gender({&form}, m_lists), [&](const Person& person) {
      return !person.surname.empty() && ((person.surname == form.words.back() &&
                                          (are_nicknames(person.given, given) || is_short_for(person.given, given) ||
                                           is_short_for(given, person.given))) ||
                                         std::ranges::any_of(person.forms, [&](const NameForm* other) {
                                           return holds_words_of(*other, form) || holds_words_of(form, *other);
                                         }));
    });
    const bool is_husbands = m_lists.has("titles.married", form.title) && m_lists.has("given.male", given);
    join_or_start(likeliest(same, is_any_form), form, is_husbands ? "" : given, form.words.back());
  }

  /// A full name that comes late and seldom is a stranger's who shares the first name, unless the family is well known.
  bool may_go_by(const Person& person, const NameForm& first_name) {
    constexpr size_t k_well_known = 10;
    const bool introduces = std::ranges::any_of(person.forms, [&](const NameForm* form) {
      return form->occurrences[0].passage <= first_name.occurrences[0].passage + k_near;
    });
    return m_bare[person.surname] + m_titled[person.surname] >= k_well_known ||
           (are_near(person.forms, first_name) &&
            (introduces || person.count_of(is_full_name) >= std::min<size_t>(4, first_name.count() / 10)));
  }

  /// Returns false if it is more likely a surname.
  bool add_first_name(const NameForm& form) {
    const std::string& name = form.words[0];
    size_t as_given = 0;
    size_t as_surname = gender_in(m_lists, "given", name) == Gender::unknown ? m_titled[name] / 2 : 0;
    for (const Person& person : m_people) {
      as_given += person.given == name ? person.count_of(is_full_name) : 0;
      as_surname += person.surname == name ? person.count_of(is_full_name) : 0;
    }
    if (as_given <= as_surname && (as_surname > 0 || gender_in(m_lists, "given", name) == Gender::unknown)) {
      return false;
    }
    const People named = those_who(judge_gender({&form}, m_lists), [&](const Person& person) {
      return person.given == name && may_go_by(person, form);
    });
    join_or_start(likeliest(named, is_full_name), form, name, "");
    return true;
  }

  void add_titled(const NameForm& form) {
    const std::string& name = form.words[0];
    const People spelled_otherwise = those_who(Gender::unknown, [&](const Person& person) {  // "Dr." and "Doctor"
      return std::ranges::any_of(person.forms, [&](const NameForm* other) {
        return other->title == form.title && other->words == form.words;
      });
    });
    if (!spelled_otherwise.empty()) {
      join_or_start(spelled_otherwise[0], form, "", name);
      return;
    }
    const People family = those_who(judge_gender({&form}, m_lists), [&](const Person& person) {
      return person.surname == name && !person.given.empty();
    });
    if (m_lists.has("titles.given", form.title) || family.empty()) {
      People named = those_who(judge_gender({&form}, m_lists), [&](const Person& person) {
        return person.given == name && (m_lists.has("titles.given", form.title) || person.count_of(is_first_name) > 0);
      });
      narrow_to_title(named, form.title);
      if (Person* person = likeliest(named, is_any_form)) {
        join_or_start(person, form, name, "");
        return;
      }
    }
    join_or_start(unless_beside(holder_of_title(form, family), form), form, "", name);
  }

  Person* holder_of_title(const NameForm& form, People family) {
    if (m_lists.has("titles.unmarried", form.title)) {
      std::erase_if(family, [&](const Person* person) {
        const auto is_called = [&](std::string_view list) {
          return std::ranges::any_of(person->forms,
                                     [&](const NameForm* other) { return m_lists.has(list, other->title); });
        };
        return person->gender != Gender::female || (is_called("titles.married") && !is_called("titles.unmarried"));
      });
      return likeliest(family, is_any_form);
    }
    if (narrow_to_title(family, form.title)) {
      return family.size() == 1 ? family[0] : nullptr;
    }
    // Somebody who goes by the first name is more likely the child of Mr. or Mrs. So-and-so.
    const size_t by_surname = m_bare[form.words[0]] + form.count();
    const bool is_alone = family.size() == 1 && !m_lists.has("titles.married", form.title) &&
                          family[0]->count_of(is_first_name) * 4 < by_surname &&
                          (m_bare[form.words[0]] * 3 >= form.count() || family[0]->count_of(is_first_name) == 0) &&
                          std::ranges::all_of(family[0]->forms, [&](const NameForm* other) {
                            return other->title.empty() || m_bare[form.words[0]] > form.count();
                          });
    return is_alone ? family[0] : nullptr;
  }

  void add_surname(const NameForm& form) {
    const std::string& name = form.words[0];
    const Gender gender = gender_by_pronouns(form.evidence);
    People family = those_who(gender, [&](const Person& person) { return person.surname == name; });
    const auto is_woman = [](const Person* person) { return person->gender == Gender::female; };
    // Few women go by a bare surname, so the pronouns must at least lean that way.
    if (std::ranges::all_of(family, is_woman) ? form.evidence.male > form.evidence.female : gender != Gender::female) {
      std::erase_if(family, is_woman);
    }
    // "Inspector Lestrade" and "Mr. Lestrade" are one, if he is mostly plain "Lestrade".
    const bool is_one = form.count() >= m_titled[name] &&
                        std::ranges::count(family, "", &Person::given) + 1 >= std::ssize(family) &&
                        std::ranges::none_of(family, is_woman) &&
                        (family.size() != 2 || !are_named_together(family[0]->forms, family[1]->forms));
    while (is_one && family.size() > 1) {
      absorb(*family[0], *family.back());
      family.pop_back();
    }
    join_or_start(unless_beside(likeliest(family, has_surname), form), form, "", name);
  }

  void merge_nicknames() {
    for (auto next = m_people.begin(); next != m_people.end();) {
      Person& pet = *next++;
      if (pet.count_of(is_full_name) > 0) {
        continue;
      }
      const std::string& name = pet.forms[0]->words[0];
      const People named = those_who(pet.gender, [&](const Person& person) {
        const std::string& given = person.given.empty() ? person.surname : person.given;
        const bool calls_itself_so = std::ranges::any_of(person.forms, [&](const NameForm* form) {
          return form->words.size() > 1 && form->words[0] == name && given != name;
        });
        return &person != &pet && are_nicknames(given, name) && are_near(person.forms, *pet.forms[0]) &&
               (calls_itself_so || is_only_spoken(pet.forms) ||
                (is_only_spoken(person.forms) && person.count_of(is_full_name) == 0));
      });
      if (Person* person = likeliest(named, is_any_form)) {
        absorb(*person, pet);
      }
    }
  }

  void absorb(Person& person, const Person& other) {
    for (const NameForm* form : other.forms) {
      join_or_start(&person, *form, "", "");
    }
    m_people.remove_if([&](const Person& each) { return &each == &other; });
  }

  const WordLists& m_lists;
  std::list<Person> m_people;
  std::map<std::string, size_t> m_bare;  ///< how often each word stands alone
  std::map<std::string, size_t> m_titled;
};

/// The headword is the usual full name, if there is one. "Little Tom" is none.
NameGroup in_order(const Person& person, const WordLists& lists) {
  NameGroup forms = person.forms;
  std::ranges::stable_sort(forms, std::greater{}, &NameForm::count);
  const auto head = std::ranges::max_element(forms, {}, [&](const NameForm* form) {
    const bool is_full =
        form->words.size() > 1 && (form->count() > 1 || forms[0]->count() < 10 ||
                                   (form->occurrences[0].passage <= forms[0]->occurrences[0].passage + k_near));
    const bool is_epithet = is_full && form->words.back() == forms[0]->words[0] &&
                            gender_in(lists, "given", form->words.back()) != Gender::unknown &&
                            gender_in(lists, "given", form->words[0]) == Gender::unknown;
    return std::tuple(!form->inflected, is_full && !is_epithet, is_full && form->words[0] == forms[0]->words[0],
                      is_full && !is_epithet && form->title.empty());
  });
  std::rotate(forms.begin(), head, head + 1);
  return forms;
}

}  // namespace

std::vector<NameGroup> group_forms(const std::vector<NameForm>& forms, const WordLists& lists) {
  std::map<std::vector<std::string>, const NameForm*> by_words;
  for (const NameForm& form : forms) {
    by_words.emplace(form.words, &form);
  }
  for (const NameForm& form : forms) {
    if (form.category == k_character) {
      by_words.emplace(std::vector{form.words.back()}, &form);
    }
  }
  NameGroup of_people;
  std::map<const NameForm*, NameGroup> things;
  for (const NameForm& form : forms) {
    // "The Morlocks" are found with the Morlock, and "the Bennets" need no entry.
    auto one = by_words.end();
    for (const std::string& ending : lists.words("plural_endings")) {
      std::vector<std::string> singular = form.words;
      if (one == by_words.end() && singular.back().ends_with(ending) && form.evidence.articled * 3 >= form.count()) {
        singular.back().resize(singular.back().size() - ending.size());
        one = by_words.find(singular);
      }
    }
    if (one == by_words.end()) {
      (form.category == k_character ? of_people : things[&form]).push_back(&form);
    } else if (one->second->category != k_character) {
      things[one->second].push_back(&form);
    } else if (form.title.empty() && one->second->count() * 10 < form.count()) {
      things[&form].push_back(&form);
    }
  }
  const NameSorter sorter(of_people, lists);
  auto groups = transformed(sorter.people(), [&](const Person& person) { return in_order(person, lists); });
  for (auto& [head, group] : things) {
    std::ranges::stable_partition(group, [head](const NameForm* form) { return form == head; });
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace tomeglot
