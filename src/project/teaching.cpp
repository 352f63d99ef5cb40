#include "project/teaching.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "book/own_marks.hpp"
#include "book/wording.hpp"
#include "project/home_store.hpp"
#include "project/series.hpp"
#include "story/word_choices.hpp"
#include "util/error.hpp"
#include "util/hash.hpp"

namespace tomeglot {
namespace {

/// Not those that were only approved, or only set in other type.
std::vector<EditedParagraph> reworded_paragraphs(const Store& store) {
  std::vector<EditedParagraph> edits = store.edited_paragraphs();
  std::erase_if(edits, [](const EditedParagraph& edit) {
    return is_left_out(edit.after) || wording_of(edit.before) == wording_of(edit.after);
  });
  return edits;
}

uint64_t hash_of_edits(const Store& store) {
  uint64_t hash = 0;
  for (const EditedParagraph& edit : store.edited_paragraphs()) {
    hash = stable_hash(edit.after, stable_hash(edit.source, hash + 1));
  }
  return hash;
}

Precedent as_precedent(const EditedParagraph& edit) {
  return {plain_text(edit.source), plain_text(edit.after), true};
}

std::vector<WordChoice> choices_made_in(Project& project, const std::vector<EditedParagraph>& edits) {
  constexpr size_t k_sample = 1500;  // paragraphs tell a word from its neighbours, and take a moment to read
  if (edits.empty()) {
    return {};
  }
  std::vector<Precedent> book = transformed(edits, as_precedent);
  std::vector<StoredUnit> others = project.store().units();
  std::set<UnitId> taken;
  std::ranges::for_each(edits, [&](const EditedParagraph& edit) { taken.insert(edit.unit); });
  std::erase_if(others, [&](const StoredUnit& unit) { return !unit.translation || taken.contains(unit.id); });
  for (size_t index = 0; index < others.size(); index += others.size() / k_sample + 1) {
    book.push_back({others[index].source, others[index].translation.value_or("")});
  }
  return find_word_choices(edits, book, project.require_languages());
}

SeriesMemory inherited_by(Project& project) {
  SeriesMemory memory;
  if (const SeriesStore* series = project.series()) {
    collect_edits_of_series(project);
    for (const Volume& volume : series->volumes()) {
      if (volume.number != project.volume()) {
        std::ranges::move(series->choices_of(volume.number), std::back_inserter(memory.choices));
        std::ranges::copy_if(series->memory(volume.number, volume.number).precedents,
                             std::back_inserter(memory.precedents), &Precedent::by_person);
      }
    }
  }
  return memory;
}

}  // namespace

const Lessons& Teacher::lessons() {
  const SeriesMemory& inherited = m_inherited ? *m_inherited : m_inherited.emplace(inherited_by(m_project));
  const StoreFile& home = home_store(m_project);
  const std::pair writes(m_project.store().foreign_writes(), home.foreign_writes());
  if (std::exchange(m_writes, writes) == writes && m_lessons) {
    return *m_lessons;
  }
  if (const uint64_t hash = hash_of_edits(m_project.store()); std::exchange(m_edits, hash) != hash || !m_lessons) {
    const std::vector<EditedParagraph> edits = reworded_paragraphs(m_project.store());
    std::vector<WordChoice> choices = choices_made_in(m_project, edits);
    std::ranges::copy(inherited.choices, std::back_inserter(choices));
    std::vector<Precedent> paragraphs = inherited.precedents;
    std::ranges::transform(edits, std::back_inserter(paragraphs), as_precedent);
    m_lessons.emplace(choices, paragraphs, m_project.require_languages());
  }
  m_lessons->mark_dropped([&](const std::string& id) { return !home.property(Property::dropped, id).empty(); });
  return *m_lessons;
}

void set_lesson_dropped(Project& project, std::string_view id, bool is_dropped) {
  StoreFile& home = home_store(project);
  home.transaction([&] { home.set_property(Property::dropped, is_dropped ? "yes" : "", id); });
}

void add_teachings(Project& project, SeriesMemory& memory) {
  const std::vector<EditedParagraph> edits = reworded_paragraphs(project.store());
  std::set<UnitId> reworded;
  std::ranges::for_each(edits, [&](const EditedParagraph& edit) { reworded.insert(edit.unit); });
  for (const StoredUnit& unit : project.store().units()) {
    if (unit.translation) {
      memory.precedents.push_back({plain_text(unit.source), plain_text(*unit.translation), reworded.contains(unit.id)});
    }
  }
  memory.choices = choices_made_in(project, edits);
}

void hand_on_edits(Project& project) {
  SeriesStore* series = project.find_series() ? project.series() : nullptr;
  const int volume = project.volume();
  const std::string hash = series != nullptr ? std::to_string(hash_of_edits(project.store())) : "";
  if (series == nullptr || series->property(Property::handed_on, std::to_string(volume)) == hash ||
      std::ranges::count(series->volumes(), volume, &Volume::number) == 0) {
    return;
  }
  SeriesMemory taught;
  add_teachings(project, taught);
  series->try_transaction([&] {
    SeriesMemory memory = series->memory(volume, volume);
    memory.precedents = std::move(taught.precedents);
    memory.choices = std::move(taught.choices);
    series->save_memory(volume, memory, series->glossary_of(volume));
    series->set_property(Property::handed_on, hash, std::to_string(volume));
  });
}

void collect_edits_of_series(Project& project) {
  for (const Volume& volume : project.series() != nullptr ? project.series()->volumes() : std::vector<Volume>()) {
    try {
      if (volume.number != project.volume() && !is_learned(volume)) {
        Project other(to_path(volume.project), Project::Access::look);
        if (other.volume() == volume.number && other.find_series() == project.find_series()) {
          hand_on_edits(other);
        }
      }
    } catch (const Error&) {
      continue;  // it is archived or damaged, and the series has what it last handed on
    }
  }
}

}  // namespace tomeglot
