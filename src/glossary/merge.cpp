#include "glossary/merge.hpp"

#include <algorithm>
#include <map>

namespace tomeglot {
namespace {

bool has_spelling(const GlossaryEntry& entry, std::string_view spelling) {
  return entry.source == spelling || std::ranges::count(entry.aliases, spelling, &Alias::source) > 0;
}

/// Leaves out the columns that say nothing about the translation.
bool says_the_same(GlossaryEntry row, const GlossaryEntry& remembered) {
  row.mentions = remembered.mentions;
  row.origin = remembered.origin;
  row.other_cells = remembered.other_cells;
  return row == remembered;
}

template <typename Value>
void fill(Value& blank, const Value& value) {
  if (blank == Value{}) {
    blank = value;
  }
}

/// Forms belong to a target, so they come only with it.
void fill_targets(GlossaryEntry& row, const GlossaryEntry& from) {
  if (row.source == from.source && (row.target.empty() || row.target == from.target)) {
    row.target = from.target;
    fill(row.forms, from.forms);
  }
  for (Alias& alias : row.aliases) {
    if (const auto same = std::ranges::find(from.aliases, alias.source, &Alias::source); same != from.aliases.end()) {
      fill(alias.target, same->target);
    }
  }
}

void fill_blanks(GlossaryEntry& row, const GlossaryEntry& from) {
  fill_targets(row, from);
  fill(row.category, from.category);
  fill(row.gender, from.gender);
  fill(row.reading, from.reading);
  fill(row.note, from.note);
  fill(row.mentions, from.mentions);
  fill(row.other_cells, from.other_cells);
  if (!has_spelling(row, from.source)) {
    row.aliases.push_back({from.source, from.target});
  }
  for (const Alias& alias : from.aliases) {
    if (!has_spelling(row, alias.source)) {
      row.aliases.push_back(alias);
    }
  }
}

/// Sharing an alias is not enough: "Mr. Holmes" may be Sherlock in one volume and Mycroft in the next.
GlossaryEntry* row_for(std::vector<GlossaryEntry>& rows, const GlossaryEntry& proposal) {
  auto row = std::ranges::find(rows, proposal.source, &GlossaryEntry::source);
  if (row == rows.end()) {
    row = std::ranges::find_if(rows, [&](const GlossaryEntry& each) {
      const bool genders_clash =
          each.gender != proposal.gender && each.gender != Gender::unknown && proposal.gender != Gender::unknown;
      return !genders_clash && (has_spelling(each, proposal.source) || has_spelling(proposal, each.source));
    });
  }
  return row == rows.end() ? nullptr : &*row;
}

}  // namespace

GlossaryState notice_edits(const GlossaryState& remembered, std::vector<GlossaryEntry> in_file) {
  GlossaryState state{std::move(in_file), remembered.deleted};
  std::map<std::string_view, const GlossaryEntry*> before;
  for (const GlossaryEntry& row : remembered.entries) {
    before.emplace(row.source, &row);
    state.deleted.insert(row.source);
    for (const Alias& alias : row.aliases) {
      state.deleted.insert(alias.source);
    }
  }
  for (GlossaryEntry& row : state.entries) {
    const auto known = before.find(row.source);
    row.origin = known != before.end() && says_the_same(row, *known->second) ? known->second->origin : Origin::person;
    if (known != before.end() && row.target != known->second->target && row.forms == known->second->forms) {
      row.forms.clear();  // they are the old name's
    }
    state.deleted.erase(row.source);
    for (const Alias& alias : row.aliases) {
      state.deleted.erase(alias.source);
    }
  }
  return state;
}

void propose(GlossaryState& state, const std::vector<GlossaryEntry>& proposals) {
  for (GlossaryEntry proposal : proposals) {
    if (state.deleted.contains(proposal.source)) {
      continue;
    }
    GlossaryEntry* row = row_for(state.entries, proposal);
    std::erase_if(proposal.aliases, [&](const Alias& alias) {
      return state.deleted.contains(alias.source) || std::ranges::any_of(state.entries, [&](const auto& other) {
               return &other != row && has_spelling(other, alias.source);
             });
    });
    if (row == nullptr) {
      state.entries.push_back(std::move(proposal));
    } else if (row->origin == Origin::person) {
      if (row->target.empty()) {
        fill_targets(*row, proposal);
      }
    } else if (row->origin == Origin::scan && row->target.empty() && proposal.origin == Origin::model) {
      fill(proposal.other_cells, row->other_cells);
      *row = std::move(proposal);
    } else {
      fill_blanks(*row, proposal);
    }
  }
}

void withdraw(GlossaryState& state, std::string_view source) {
  std::erase_if(state.entries,
                [&](const GlossaryEntry& row) { return row.source == source && row.origin == Origin::scan; });
}

ImportCounts import_entries(std::vector<GlossaryEntry>& entries, const std::vector<GlossaryEntry>& imported) {
  ImportCounts counts;
  std::map<std::string, size_t> places;
  for (size_t index = 0; index < entries.size(); ++index) {
    places.emplace(entries[index].source, index);
  }
  std::set<std::string_view> seen;
  for (GlossaryEntry entry : imported) {
    entry.origin = Origin::person;
    const auto [place, is_new] = places.emplace(entry.source, entries.size());
    if (!seen.insert(place->first).second) {
      continue;
    }
    if (is_new) {
      entries.push_back(std::move(entry));
      ++counts.added;
      continue;
    }
    GlossaryEntry& row = entries[place->second];
    fill_blanks(entry, row);
    counts.changed += says_the_same(entry, row) ? 0 : 1;
    row = std::move(entry);
  }
  return counts;
}

}  // namespace tomeglot
