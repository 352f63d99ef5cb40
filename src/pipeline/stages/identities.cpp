#include "pipeline/stages/identities.hpp"

#include <algorithm>

#include "pipeline/prompting/schemas.hpp"

namespace tomeglot {
namespace {

bool is_open_to_the_model(const Candidate& name) {
  return name.entry.origin != Origin::person && is_character(name.entry);
}

/// A small model pairs any two names, so the book must not speak against it.
bool may_be_one(const Candidate& name, const GlossaryEntry& entry, const GlossaryEntry& other) {
  return entry.source != other.source && is_character(entry) && is_character(other) &&
         !are_opposite(entry.gender, other.gender) && !name.other_people.contains(other.source);
}

/// The name with fewer mentions points at the other, and a settled one is never changed.
void link_pair(const std::string& first, const std::string& second, NameList names,
               std::span<const GlossaryEntry* const> settled, std::vector<NameAnswer>& answers) {
  std::vector<const GlossaryEntry*> pair;
  const auto is_meant = [&](const GlossaryEntry* entry) { return entry->source == first || entry->source == second; };
  std::ranges::copy_if(settled, std::back_inserter(pair), is_meant);
  std::vector<size_t> asked;
  for (size_t index = 0; index < names.size(); ++index) {
    if (is_meant(&names[index]->entry) && answers[index].outcome == NameOutcome::kept) {
      asked.push_back(index);
    }
  }
  std::ranges::stable_sort(asked, std::greater{}, [&](size_t index) { return answers[index].entry.mentions; });
  std::ranges::transform(asked, std::back_inserter(pair), [&](size_t index) { return &answers[index].entry; });
  if (pair.size() == 2 && !asked.empty() && is_open_to_the_model(*names[asked.back()]) &&
      may_be_one(*names[asked.back()], *pair[1], *pair[0])) {
    answers[asked.back()].entry.same_as = pair[0]->source;
  }
}

}  // namespace

std::vector<std::string> disputable_aliases(const GlossaryEntry& entry) {
  constexpr size_t k_most = 5;
  std::vector<std::string> aliases = transformed(entry.aliases, &Alias::source);
  // "cousin Jane" is nobody else, and a small model would take the word into her name.
  std::erase_if(aliases, [&](const std::string& alias) {
    return alias.ends_with(" " + entry.source) && !starts_with_capital(alias);
  });
  aliases.resize(entry.origin != Origin::person && is_character(entry) ? std::min(aliases.size(), k_most) : 0);
  return aliases;
}

Json identity_fields(NameList names, std::span<const GlossaryEntry* const> settled) {
  constexpr size_t k_most_corrections = 3;
  std::vector<std::string> people;
  std::vector<std::string> disputable;
  for (const Candidate* name : names) {
    if (is_open_to_the_model(*name)) {
      people.push_back(name->entry.source);
      std::ranges::move(disputable_aliases(name->entry), std::back_inserter(disputable));
      if (!name->entry.same_as.empty()) {
        disputable.push_back(name->entry.source);
      }
    }
  }
  for (const GlossaryEntry* entry : settled) {
    if (!people.empty() && is_character(*entry)) {
      people.push_back(entry->source);
    }
  }
  Json fields = Json::object();
  if (!disputable.empty()) {
    fields["someone_else"] = array_schema(choice_schema({disputable.begin(), disputable.end()}), k_most_corrections);
  }
  if (people.size() > 1) {
    const Json person = choice_schema({people.begin(), people.end()});
    fields["same_person"] = array_schema(object_schema({{"name", person}, {"other", person}}), k_most_corrections);
  }
  return fields;
}

void read_identities(const Json& reply, NameList names, std::span<const GlossaryEntry* const> settled,
                     std::vector<NameAnswer>& answers) {
  const std::vector<std::string> strangers = transformed(member(reply, "someone_else"), text_of);
  const auto is_stranger = [&](const std::string& name) { return std::ranges::count(strangers, name) > 0; };
  for (size_t index = 0; index < names.size(); ++index) {
    if (GlossaryEntry& entry = answers[index].entry; is_open_to_the_model(*names[index])) {
      std::erase_if(entry.aliases, [&](const Alias& alias) { return is_stranger(alias.source); });
      entry.same_as = is_stranger(names[index]->entry.source) ? "" : entry.same_as;
    }
  }
  for (const Json& pair : member(reply, "same_person")) {
    link_pair(text_of(member(pair, "name")), text_of(member(pair, "other")), names, settled, answers);
  }
}

}  // namespace tomeglot
