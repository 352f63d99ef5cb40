#include <algorithm>
#include <list>
#include <map>

#include "glossary/scan/name_form.hpp"

// A wrong merge gives somebody a relative's gender, and a missed one merely costs a row. So a short form joins a person
// only if that person is by far the likeliest bearer, and is otherwise an entry of its own.
namespace tomeglot {
namespace {

constexpr size_t k_near = 60;  ///< in paragraphs

struct Bearer {
  std::string given;
  std::string surname;
  NameGroup forms;
  Gender gender = Gender::unknown;

  size_t count_of(bool (*test)(const NameForm&, const Bearer&)) const {
    size_t count = 0;
    for (const NameForm* form : forms) {
      count += test(*form, *this) ? form->count() : 0;
    }
    return count;
  }
};

bool is_full_name(const NameForm& form, const Bearer& /*bearer*/) {
  return form.words.size() > 1;
}

bool is_first_name(const NameForm& form, const Bearer& bearer) {
  return form.words.size() == 1 && form.words[0] == bearer.given;
}

bool has_surname(const NameForm& form, const Bearer& bearer) {
  return form.words.back() == bearer.surname;
}

bool is_any_form(const NameForm& /*form*/, const Bearer& /*bearer*/) {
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
bool narrow_to_title(std::vector<Bearer*>& bearers, const std::string& title) {
  const auto lacks_it = [&](const Bearer* bearer) {
    return std::ranges::count(bearer->forms, title, &NameForm::title) == 0;
  };
  if (std::ranges::all_of(bearers, lacks_it)) {
    return false;
  }
  std::erase_if(bearers, lacks_it);
  return true;
}

/// Whether they ever come within a few pages of each other.
bool are_near(const NameGroup& group, const NameForm& form) {
  return std::ranges::any_of(group, [&](const NameForm* other) {
    return std::ranges::any_of(other->sightings, [&](const Sighting& sighting) {
      const auto next = std::ranges::lower_bound(form.sightings, sighting.passage - std::min(sighting.passage, k_near),
                                                 {}, &Sighting::passage);
      return next != form.sightings.end() && next->passage <= sighting.passage + k_near;
    });
  });
}

/// A narrator keeps to one name for a person, so the other is heard only in speech.
bool is_only_spoken(const NameGroup& group) {
  size_t spoken = 0;
  for (const NameForm* form : group) {
    spoken += std::ranges::count_if(form->sightings, &Sighting::spoken);
  }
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

  const std::list<Bearer>& people() const { return m_people; }

 private:
  using Bearers = std::vector<Bearer*>;

  template <typename Test>
  Bearers those_who(Gender gender, const Test& test) {
    Bearers found;
    for (Bearer& bearer : m_people) {
      if (test(bearer) && !are_opposite(bearer.gender, gender)) {
        found.push_back(&bearer);
      }
    }
    return found;
  }

  /// The one with twice the mentions of any other.
  static Bearer* likeliest(Bearers bearers, bool (*counted)(const NameForm&, const Bearer&)) {
    std::ranges::stable_sort(bearers, std::greater{}, [&](const Bearer* each) { return each->count_of(counted); });
    const bool leads = bearers.size() == 1 ||
                       (bearers.size() > 1 && bearers[0]->count_of(counted) >= 2 * bearers[1]->count_of(counted));
    return leads ? bearers[0] : nullptr;
  }

  void join_or_start(Bearer* bearer, const NameForm& form, const std::string& given, const std::string& surname) {
    bearer = bearer != nullptr ? bearer : &m_people.emplace_back(Bearer{given, surname});
    bearer->forms.push_back(&form);
    bearer->gender = judge_gender(bearer->forms, m_lists);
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
    const Bearers same = those_who(judge_gender({&form}, m_lists), [&](const Bearer& bearer) {
      return !bearer.surname.empty() && ((bearer.surname == form.words.back() &&
                                          (are_nicknames(bearer.given, given) || is_short_for(bearer.given, given) ||
                                           is_short_for(given, bearer.given))) ||
                                         std::ranges::any_of(bearer.forms, [&](const NameForm* other) {
                                           return holds_words_of(*other, form) || holds_words_of(form, *other);
                                         }));
    });
    const bool is_husbands = m_lists.has("titles.married", form.title) && m_lists.has("given.male", given);
    join_or_start(likeliest(same, is_any_form), form, is_husbands ? "" : given, form.words.back());
  }

  /// A full name that comes late and seldom is a stranger's who shares the first name, unless the family is well known.
  bool may_go_by(const Bearer& bearer, const NameForm& first_name) {
    constexpr size_t k_well_known = 10;
    const bool introduces = std::ranges::any_of(bearer.forms, [&](const NameForm* form) {
      return form->sightings[0].passage <= first_name.sightings[0].passage + k_near;
    });
    return m_bare[bearer.surname] + m_titled[bearer.surname] >= k_well_known ||
           (are_near(bearer.forms, first_name) &&
            (introduces || bearer.count_of(is_full_name) >= std::min<size_t>(4, first_name.count() / 10)));
  }

  /// Returns false if it is more likely a surname.
  bool add_first_name(const NameForm& form) {
    const std::string& name = form.words[0];
    size_t as_given = 0;
    size_t as_surname = gender_in(m_lists, "given", name) == Gender::unknown ? m_titled[name] / 2 : 0;
    for (const Bearer& bearer : m_people) {
      as_given += bearer.given == name ? bearer.count_of(is_full_name) : 0;
      as_surname += bearer.surname == name ? bearer.count_of(is_full_name) : 0;
    }
    if (as_given <= as_surname && (as_surname > 0 || gender_in(m_lists, "given", name) == Gender::unknown)) {
      return false;
    }
    const Bearers named = those_who(judge_gender({&form}, m_lists), [&](const Bearer& bearer) {
      return bearer.given == name && may_go_by(bearer, form);
    });
    join_or_start(likeliest(named, is_full_name), form, name, "");
    return true;
  }

  void add_titled(const NameForm& form) {
    const std::string& name = form.words[0];
    const Bearers spelled_otherwise = those_who(Gender::unknown, [&](const Bearer& bearer) {  // "Dr." and "Doctor"
      return std::ranges::any_of(bearer.forms, [&](const NameForm* other) {
        return other->title == form.title && other->words == form.words;
      });
    });
    if (!spelled_otherwise.empty()) {
      join_or_start(spelled_otherwise[0], form, "", name);
      return;
    }
    const Bearers family = those_who(judge_gender({&form}, m_lists), [&](const Bearer& bearer) {
      return bearer.surname == name && !bearer.given.empty();
    });
    if (m_lists.has("titles.given", form.title) || family.empty()) {
      Bearers named = those_who(judge_gender({&form}, m_lists), [&](const Bearer& bearer) {
        return bearer.given == name && (m_lists.has("titles.given", form.title) || bearer.count_of(is_first_name) > 0);
      });
      narrow_to_title(named, form.title);
      if (Bearer* bearer = likeliest(named, is_any_form)) {
        join_or_start(bearer, form, name, "");
        return;
      }
    }
    join_or_start(holder_of_title(form, family), form, "", name);
  }

  Bearer* holder_of_title(const NameForm& form, Bearers family) {
    if (m_lists.has("titles.unmarried", form.title)) {
      std::erase_if(family, [&](const Bearer* bearer) {
        const auto is_called = [&](std::string_view list) {
          return std::ranges::any_of(bearer->forms,
                                     [&](const NameForm* other) { return m_lists.has(list, other->title); });
        };
        return bearer->gender != Gender::female || (is_called("titles.married") && !is_called("titles.unmarried"));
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
    Bearers family = those_who(gender, [&](const Bearer& bearer) { return bearer.surname == name; });
    const auto is_woman = [](const Bearer* bearer) { return bearer->gender == Gender::female; };
    if (!std::ranges::all_of(family, is_woman) && gender != Gender::female) {
      std::erase_if(family, is_woman);
    }
    // "Inspector Lestrade" and "Mr. Lestrade" are one, if he is mostly plain "Lestrade".
    const bool is_one = form.count() >= m_titled[name] &&
                        std::ranges::count(family, "", &Bearer::given) + 1 >= std::ssize(family) &&
                        std::ranges::none_of(family, is_woman);
    while (is_one && family.size() > 1) {
      absorb(*family[0], *family.back());
      family.pop_back();
    }
    join_or_start(likeliest(family, has_surname), form, "", name);
  }

  void merge_nicknames() {
    for (auto next = m_people.begin(); next != m_people.end();) {
      Bearer& pet = *next++;
      if (pet.count_of(is_full_name) > 0) {
        continue;
      }
      const std::string& name = pet.forms[0]->words[0];
      const Bearers named = those_who(pet.gender, [&](const Bearer& bearer) {
        const std::string& given = bearer.given.empty() ? bearer.surname : bearer.given;
        const bool calls_itself_so = std::ranges::any_of(bearer.forms, [&](const NameForm* form) {
          return form->words.size() > 1 && form->words[0] == name && given != name;
        });
        return &bearer != &pet && are_nicknames(given, name) && are_near(bearer.forms, *pet.forms[0]) &&
               (calls_itself_so || is_only_spoken(pet.forms) ||
                (is_only_spoken(bearer.forms) && bearer.count_of(is_full_name) == 0));
      });
      if (Bearer* bearer = likeliest(named, is_any_form)) {
        absorb(*bearer, pet);
      }
    }
  }

  void absorb(Bearer& bearer, const Bearer& other) {
    for (const NameForm* form : other.forms) {
      join_or_start(&bearer, *form, "", "");
    }
    m_people.remove_if([&](const Bearer& each) { return &each == &other; });
  }

  const WordLists& m_lists;
  std::list<Bearer> m_people;
  std::map<std::string, size_t> m_bare;  ///< how often each word stands alone
  std::map<std::string, size_t> m_titled;
};

/// The headword is the usual full name, if there is one. "Little Tom" is none.
NameGroup in_order(const Bearer& bearer, const WordLists& lists) {
  NameGroup forms = bearer.forms;
  std::ranges::stable_sort(forms, std::greater{}, &NameForm::count);
  const auto head = std::ranges::max_element(forms, {}, [&](const NameForm* form) {
    const bool is_full =
        form->words.size() > 1 && (form->count() > 1 || forms[0]->count() < 10 ||
                                   (form->sightings[0].passage <= forms[0]->sightings[0].passage + k_near));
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
  std::vector<NameGroup> groups;
  const NameSorter sorter(of_people, lists);
  std::ranges::transform(sorter.people(), std::back_inserter(groups),
                         [&](const Bearer& bearer) { return in_order(bearer, lists); });
  for (auto& [head, group] : things) {
    std::ranges::stable_partition(group, [head](const NameForm* form) { return form == head; });
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace tomeglot
