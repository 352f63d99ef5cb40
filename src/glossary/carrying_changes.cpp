#include "glossary/carrying_changes.hpp"

#include <algorithm>
#include <map>

#include "glossary/glossary.hpp"
#include "glossary/people.hpp"
#include "glossary/respelling.hpp"
#include "glossary/short_forms.hpp"

namespace tomeglot {
namespace {

struct Retranslation {
  std::string row;  ///< the source of the row in which it was made
  std::string old_target;
  std::string target;
};

/// What the user has written anew.
struct OwnChanges {
  std::map<std::string, Retranslation> targets;  ///< by the name or the nickname
  std::map<std::string, Gender> genders;

  void add(const std::string& source, Retranslation change) {
    if (!change.old_target.empty() && !change.target.empty() && change.old_target != change.target) {
      targets.emplace(source, std::move(change));
    }
  }
};

OwnChanges changes_of_user(const std::vector<GlossaryEntry>& before, const std::vector<GlossaryEntry>& after,
                           const LanguagePair& languages) {
  std::map<std::string_view, const GlossaryEntry*> by_spelling;
  for (const GlossaryEntry& entry : before) {
    by_spelling.emplace(entry.source, &entry);
  }
  for (const GlossaryEntry& entry : before) {
    for (const Alias& alias : entry.aliases) {
      by_spelling.emplace(alias.source, &entry);
    }
  }
  OwnChanges found;
  for (const GlossaryEntry& entry : after) {
    const GlossaryEntry* old = look_up(by_spelling, entry.source).value_or(nullptr);
    if (old == nullptr || entry.origin != Origin::person || *old == entry) {
      continue;
    }
    found.add(entry.source, {entry.source, target_of_spelling(*old, entry.source, languages), entry.target});
    for (const Alias& alias : entry.aliases) {
      if (std::ranges::count(old->aliases, alias) == 0) {
        found.add(alias.source, {entry.source, target_of_spelling(*old, alias.source, languages), alias.target});
      }
    }
    if (old->source == entry.source && old->gender != entry.gender) {
      found.genders.emplace(entry.source, entry.gender);
    }
  }
  return found;
}

class ChangeCarrier {
 public:
  ChangeCarrier(OwnChanges changes, const std::vector<GlossaryEntry>& rows, const LanguagePair& languages)
      : m_changes(std::move(changes)),
        m_changed(transformed(m_changes.targets, [](const auto& each) { return GlossaryEntry{.source = each.first}; }),
                  languages.source),
        m_inflector(languages.target) {
    const std::vector<size_t> mains = main_rows(rows);
    for (size_t row = 0; row < rows.size(); ++row) {
      m_people.emplace(rows[row].source, mains[row]);
      if (look_up(m_changes.genders, rows[row].source) != rows[row].gender) {  // it was made in another file
        m_changes.genders.erase(rows[row].source);
      }
    }
  }

  void carry_into(GlossaryEntry& row) const {
    for (const auto& [source, gender] : m_changes.genders) {
      row.gender = row.origin != Origin::person && are_one(source, row) ? gender : row.gender;
    }
    carry(row, row.source, row.target);
    for (std::string& form : row.forms) {
      carry(row, row.source, form);
    }
    for (Alias& alias : row.aliases) {
      carry(row, alias.source, alias.target);
    }
  }

 private:
  bool are_one(const std::string& source, const GlossaryEntry& row) const {
    return look_up(m_people, source) == m_people.at(row.source);
  }

  void carry(const GlossaryEntry& row, const std::string& source, std::string& target) const {
    const bool is_own = row.origin == Origin::person;
    if (target.empty() || (is_own && m_changes.targets.contains(source))) {
      return;
    }
    const auto held = is_own ? std::vector<const GlossaryEntry*>{} : m_changed.find_in(source);
    for (const auto& [name, change] : m_changes.targets) {
      if (are_one(change.row, row) || std::ranges::count(held, name, &GlossaryEntry::source) > 0) {
        target = respell(target, {.target = change.old_target}, {.target = change.target}, NameWords({}, m_inflector),
                         m_inflector)
                     .text;
      }
    }
  }

  OwnChanges m_changes;
  Glossary m_changed;
  Inflector m_inflector;
  std::map<std::string, size_t> m_people;  ///< by the source of a row
};

}  // namespace

void carry_changes(const std::vector<GlossaryEntry>& before, const std::vector<GlossaryEntry>& after,
                   std::vector<GlossaryEntry>& rows, const LanguagePair& languages) {
  OwnChanges changes = changes_of_user(before, after, languages);
  if (changes.targets.empty() && changes.genders.empty()) {
    return;
  }
  const ChangeCarrier carrier(std::move(changes), rows, languages);
  for (GlossaryEntry& row : rows) {
    carrier.carry_into(row);
  }
}

}  // namespace tomeglot
