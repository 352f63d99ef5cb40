#include "glossary/longer_names.hpp"

#include <algorithm>
#include <map>

#include "glossary/glossary.hpp"
#include "glossary/respelling.hpp"

namespace tomeglot {
namespace {

/// The names and nicknames that a person has translated anew.
struct Retranslations {
  std::vector<GlossaryEntry> entries;
  std::map<std::string, std::string> old_targets;  ///< by source

  void add(const std::string& source, const std::string& old_target, const std::string& target) {
    if (!old_target.empty() && !target.empty() && old_target != target) {
      entries.push_back({.source = source, .target = target});
      old_targets.emplace(source, old_target);
    }
  }
};

Retranslations retranslations_between(const std::vector<GlossaryEntry>& before,
                                      const std::vector<GlossaryEntry>& after) {
  std::map<std::string_view, const GlossaryEntry*> by_source;
  for (const GlossaryEntry& entry : before) {
    by_source.emplace(entry.source, &entry);
  }
  Retranslations found;
  for (const GlossaryEntry& entry : after) {
    const GlossaryEntry* old = look_up(by_source, entry.source).value_or(nullptr);
    if (old == nullptr || entry.origin != Origin::person) {
      continue;
    }
    found.add(entry.source, old->target, entry.target);
    for (const Alias& alias : entry.aliases) {
      if (const auto same = std::ranges::find(old->aliases, alias.source, &Alias::source); same != old->aliases.end()) {
        found.add(alias.source, same->target, alias.target);
      }
    }
  }
  return found;
}

}  // namespace

void carry_into_longer_names(const std::vector<GlossaryEntry>& before, const std::vector<GlossaryEntry>& after,
                             std::vector<GlossaryEntry>& rows, const LanguagePair& languages) {
  const Retranslations changes = retranslations_between(before, after);
  if (changes.entries.empty()) {
    return;
  }
  const Glossary changed(changes.entries, languages.source);
  const Inflector inflector(languages.target);
  const NameWords no_others({}, inflector);
  const auto carry = [&](const std::string& source, std::string& target) {
    for (const GlossaryEntry* name : changed.find_in(source)) {
      target = respell(target, {.target = changes.old_targets.at(name->source)}, *name, no_others, inflector).text;
    }
  };
  for (GlossaryEntry& row : rows) {
    if (row.origin == Origin::person) {
      continue;
    }
    carry(row.source, row.target);
    for (std::string& form : row.forms) {
      carry(row.source, form);
    }
    for (Alias& alias : row.aliases) {
      carry(alias.source, alias.target);
    }
  }
}

}  // namespace tomeglot
