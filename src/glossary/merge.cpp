#include "glossary/merge.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "util/lists.hpp"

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
  fill(row.same_as, from.same_as);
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

/// Returns whether the row now says something else.
bool overrule(GlossaryEntry& row, GlossaryEntry entry) {
  fill_blanks(entry, row);
  const bool differs = !says_the_same(entry, row);
  row = std::move(entry);
  return differs;
}

/// Adds entries to a glossary one by one, and finds rows by their spellings without a search through all of them.
class RowMerger {
 public:
  explicit RowMerger(GlossaryState& state) : m_rows(state.entries), m_deleted(state.deleted) {
    for (const GlossaryEntry& row : m_rows) {
      list(row);
    }
  }

  void propose(GlossaryEntry proposal) {
    if (m_deleted.contains(proposal.source)) {
      return;
    }
    GlossaryEntry* row = row_for(proposal);
    std::erase_if(proposal.aliases, [&](const Alias& alias) {
      return m_deleted.contains(alias.source) ||
             first_with(alias.source, [&](const GlossaryEntry& other) { return &other != row; }) != nullptr;
    });
    if (row == nullptr) {
      row = &m_rows.emplace_back(std::move(proposal));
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
    list(*row);
  }

  void add_from_volume(const GlossaryEntry& entry) {
    GlossaryEntry* rival = row_of_source(entry.source);
    if (entry.origin != Origin::person || (rival != nullptr && rival->origin == Origin::person)) {
      propose(entry);
    } else if (rival == nullptr) {
      list(m_rows.emplace_back(entry));
    } else {
      overrule(*rival, entry);
      list(*rival);
    }
  }

  LearnedRow add_learned(GlossaryEntry entry) {
    if (m_deleted.contains(entry.source)) {
      return LearnedRow::deleted;
    }
    const auto is_a_persons = [](const GlossaryEntry& row) { return row.origin == Origin::person; };
    if (GlossaryEntry* own = first_with(entry.source, is_a_persons)) {
      const bool lacked_target = own->target.empty();
      if (lacked_target) {
        fill_targets(*own, entry);
      }
      const bool agrees = own->source == entry.source && own->target == entry.target;
      return agrees ? (lacked_target ? LearnedRow::changed : LearnedRow::same) : LearnedRow::overruled;
    }
    GlossaryEntry* row = row_of_source(entry.source);
    std::erase_if(entry.aliases, [&](const Alias& alias) {
      const auto keeps_it = [&](const GlossaryEntry& other) {
        return &other != row && (is_a_persons(other) || other.source == alias.source);
      };
      return m_deleted.contains(alias.source) || first_with(alias.source, keeps_it) != nullptr;
    });
    // The spelling has a row of its own now, and no longer the target that a model gave it as an alias.
    while (GlossaryEntry* holder = first_with(entry.source, [&](const auto& other) { return &other != row; })) {
      if (std::erase_if(holder->aliases, [&](const Alias& alias) { return alias.source == entry.source; }) == 0) {
        break;
      }
    }
    if (row == nullptr) {
      list(m_rows.emplace_back(std::move(entry)));
      return LearnedRow::added;
    }
    const bool is_same = row->target == entry.target;
    overrule(*row, std::move(entry));
    list(*row);
    return is_same ? LearnedRow::same : LearnedRow::changed;
  }

 private:
  void list(const GlossaryEntry& row) {
    const auto place = static_cast<size_t>(&row - m_rows.data());
    m_places[row.source].insert(place);
    for (const Alias& alias : row.aliases) {
      m_places[alias.source].insert(place);
    }
  }

  template <typename Fits>
  GlossaryEntry* first_with(const std::string& spelling, Fits fits) {
    for (const size_t place : m_places[spelling]) {
      if (has_spelling(m_rows[place], spelling) && fits(m_rows[place])) {
        return &m_rows[place];
      }
    }
    return nullptr;
  }

  GlossaryEntry* row_of_source(const std::string& source) {
    return first_with(source, [&](const GlossaryEntry& row) { return row.source == source; });
  }

  /// Sharing an alias is not enough: "Mr. Holmes" may be Sherlock in one volume and Mycroft in the next.
  GlossaryEntry* row_for(const GlossaryEntry& proposal) {
    if (GlossaryEntry* same = row_of_source(proposal.source)) {
      return same;
    }
    const auto has_its_gender = [&](const GlossaryEntry& row) {
      return row.gender == proposal.gender || row.gender == Gender::unknown || proposal.gender == Gender::unknown;
    };
    GlossaryEntry* first = first_with(proposal.source, has_its_gender);
    for (const Alias& alias : proposal.aliases) {
      if (GlossaryEntry* row = row_of_source(alias.source);
          row != nullptr && has_its_gender(*row) && (first == nullptr || row < first)) {
        first = row;
      }
    }
    return first;
  }

  std::vector<GlossaryEntry>& m_rows;
  const std::set<std::string>& m_deleted;
  std::unordered_map<std::string, std::set<size_t>> m_places;  ///< of the rows that have a spelling, or once had it
};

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
  RowMerger merger(state);
  for (const GlossaryEntry& proposal : proposals) {
    merger.propose(proposal);
  }
}

void withdraw(GlossaryState& state, const std::set<std::string>& sources) {
  std::erase_if(state.entries,
                [&](const GlossaryEntry& row) { return row.origin == Origin::scan && sources.contains(row.source); });
}

void merge_volume(GlossaryState& series, const GlossaryState& volume) {
  RowMerger merger(series);
  for (const GlossaryEntry& entry : volume.entries) {
    merger.add_from_volume(entry);
  }
  series.deleted.insert(volume.deleted.begin(), volume.deleted.end());
}

std::vector<LearnedRow> enter_learned(GlossaryState& state, const std::vector<GlossaryEntry>& entries,
                                      std::set<std::string> outdated) {
  for (const GlossaryEntry& entry : entries) {
    outdated.erase(entry.source);
  }
  std::erase_if(state.entries, [&](const GlossaryEntry& row) {
    return row.origin == Origin::learned && outdated.contains(row.source);
  });
  RowMerger merger(state);
  return transformed(entries, [&](const GlossaryEntry& entry) { return merger.add_learned(entry); });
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
    counts.changed += overrule(entries[place->second], std::move(entry)) ? 1 : 0;
  }
  return counts;
}

}  // namespace tomeglot
