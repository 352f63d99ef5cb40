#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "glossary/scan/name_form.hpp"

namespace tomeglot {
namespace {

/// "Baker Street", "Mount Doom" and "Bank of England" say what they are.
std::string_view category_by_its_words(const NameForm& form, const WordLists& lists) {
  const std::string& last = form.words.back();
  const bool has_of = form.words.size() > 2 && lists.has("of", form.words[1]);
  const std::string head = has_of ? form.words[0] : last.substr(last.rfind('-') + 1);
  if (head == form.words[0] && form.words.size() == 1) {
    return {};
  }
  if (lists.has("groups", head)) {
    return k_organization;
  }
  if (lists.has("places", head) || lists.has("places", form.words[0])) {
    return k_location;
  }
  return has_of && lists.has("titles", head) ? k_character : std::string_view();
}

double lean_of(Gender gender) {
  return (gender == Gender::male ? 1 : 0) - (gender == Gender::female ? 1 : 0);
}

Gender gender_of_title_after(const NameForm& form, const WordLists& lists) {
  return form.words.size() > 1 ? gender_in(lists, "after_names", form.words.back()) : Gender::unknown;
}

/// From 1 for surely male to -1 for surely female.
double lean_of_name(const NameForm& form, const WordLists& lists) {
  const std::string& first = form.words[0];
  const std::string_view title = form.words.size() > 2 || form.words.size() == 1 ? first : form.words.back();
  if (const Gender gender = gender_of_title_after(form, lists); gender != Gender::unknown) {
    return lean_of(gender);
  }
  if (const double lean = lean_of(gender_in(lists, "given", first)) + lean_of(gender_in(lists, "titles", title));
      lean != 0) {
    return std::clamp(lean, -1.0, 1.0);
  }
  if (lists.has("titles.mostly_male", form.title)) {
    return 0.4;
  }
  return (lists.ends_in("name_endings.male", first) ? 0.25 : 0) -
         (lists.ends_in("name_endings.female", first) ? 0.25 : 0);
}

/// What is known of the words that stand alone somewhere.
struct BareWord {
  std::string_view category;
  size_t count = 0;
};

/// A well-known name and the word that happens to stand before it: "in Moscow Pierre was", "Curse Morrin!".
bool is_a_chance_pair(const NameForm& form, std::map<std::string, BareWord>& bare, const WordLists& lists,
                      const SystemDictionary& dictionary) {
  if (form.words.size() != 2 || !form.title.empty() || bare[form.words[1]].category != k_character ||
      bare[form.words[1]].count < form.count() * 5) {
    return false;
  }
  const std::string& first = form.words[0];
  const bool is_a_place = bare[first].category == k_location && bare[first].count > form.count();
  const bool is_a_word = form.count() == 1 && (dictionary.has(first) || lists.has("not_names", first));
  return first == form.words[1] || ((is_a_place || is_a_word) && gender_in(lists, "given", first) == Gender::unknown);
}

}  // namespace

void reconsider_forms(std::vector<NameForm>& forms, const WordLists& lists, const SystemDictionary& dictionary) {
  std::map<std::string, BareWord> bare;
  std::set<std::string> of_people;
  for (const NameForm& form : forms) {
    if (form.category == k_character && form.count() > 1) {
      of_people.insert({form.words.front(), form.words.back()});
    }
  }
  for (NameForm& form : forms) {
    if (form.words.size() == 1 && form.title.empty()) {
      // "Hope" is no term of the book's, where there is a Mr. Hope.
      if (form.category == k_term && form.evidence.articled * 4 < form.count() && of_people.contains(form.words[0])) {
        form.category = k_character;
      }
      bare[form.words[0]] = {form.category, form.count()};
    }
  }
  std::erase_if(forms, [&](const NameForm& form) { return is_a_chance_pair(form, bare, lists, dictionary); });
}

std::string_view judge_category(const NameForm& form, const WordLists& lists) {
  const Evidence& evidence = form.evidence;
  const size_t count = form.count();
  const bool has_given_name = gender_in(lists, "given", form.words[0]) != Gender::unknown;
  const bool speaks = evidence.acts > 0 && evidence.acts * 20 >= count;
  const bool is_noun = evidence.articled * 2 > count;
  const std::string_view stated = category_by_its_words(form, lists);
  if (!stated.empty() && !(speaks && evidence.acts > 1) &&
      (is_noun || evidence.governed * 2 > count || (form.title.empty() && !has_given_name))) {
    return stated;
  }
  const bool has_initial = form.text.find(". ") == 1;
  if (!form.title.empty() || has_initial || gender_of_title_after(form, lists) != Gender::unknown) {
    return k_character;
  }
  if (is_noun) {
    if (speaks && evidence.acts >= 3) {
      return k_character;
    }
    return evidence.placed * 4 >= count ? k_location : k_term;
  }
  if (speaks && evidence.acts >= evidence.placed) {
    return k_character;
  }
  const size_t personal =
      evidence.acts + evidence.owns + std::ranges::count_if(form.occurrences, &Occurrence::addressed);
  if (evidence.placed * 6 >= count && evidence.placed > personal) {
    return k_location;
  }
  if (has_given_name || personal * 8 >= count) {
    return k_character;
  }
  if (evidence.plain_words) {
    return k_term;
  }
  return evidence.governed * 5 >= count * 3 || lists.ends_in("place_endings", form.words.back()) ? k_location
                                                                                                 : k_character;
}

/// A title settles it. Short of one, the pronouns are weighed against what the name suggests, in log odds.
Gender judge_gender(const NameGroup& group, const WordLists& lists) {
  constexpr double k_weight_of_a_name = 2.5;
  constexpr double k_enough = 0.6;
  double titled = 0;
  double name = 0;
  double male = 1.5;
  double female = 1.5;
  for (const NameForm* form : group) {
    titled += lean_of(gender_in(lists, "titles", form->title)) * static_cast<double>(form->count());
    name = std::abs(lean_of_name(*form, lists)) > std::abs(name) ? lean_of_name(*form, lists) : name;
    male += form->evidence.male;
    female += form->evidence.female;
  }
  const bool settled = std::abs(titled) * 20 >= static_cast<double>(count_mentions(group));
  const double odds =
      settled ? titled : std::log(male / female) + (k_weight_of_a_name * name) + std::clamp(titled, -1.0, 1.0);
  // "The Mouse" may well be an it, and then the pronouns near it are other people's.
  const bool is_noun = group[0]->evidence.articled * 2 > group[0]->count();
  if (std::abs(odds) < k_enough * (is_noun && !settled ? 2.5 : 1)) {
    return Gender::unknown;
  }
  return odds > 0 ? Gender::male : Gender::female;
}

bool is_beyond_doubt(Gender gender, const NameGroup& group, const WordLists& lists) {
  constexpr double k_many = 15;
  const double male = sum_of(group, [](const NameForm* form) { return form->evidence.male; });
  const double female = sum_of(group, [](const NameForm* form) { return form->evidence.female; });
  const auto [with, against] = gender == Gender::male ? std::pair(male, female) : std::pair(female, male);
  return gender != Gender::unknown &&
         (gender_in(lists, "titles", group[0]->title) == gender || (with >= k_many && with >= 3 * against));
}

Gender gender_by_pronouns(const Evidence& evidence) {
  if (std::max(evidence.male, evidence.female) < 1.5 + (2 * std::min(evidence.male, evidence.female))) {
    return Gender::unknown;
  }
  return evidence.male > evidence.female ? Gender::male : Gender::female;
}

size_t count_mentions(const NameGroup& group) {
  return sum_of(group, &NameForm::count);
}

}  // namespace tomeglot
