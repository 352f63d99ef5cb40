#include "editing/current_checks.hpp"

#include "editing/inspection.hpp"
#include "project/cards_file.hpp"
#include "project/project_glossary.hpp"
#include "util/error.hpp"
#include "util/hash.hpp"

namespace tomeglot {
namespace {

/// The glossary's files are not parsed, as the page asks after every edit.
std::string basis_of(Project& project) {
  const Store& store = project.store();
  uint64_t hash =
      stable_hash(TOMEGLOT_VERSION + store.property(Property::source_hash) + store.property(Property::source_language));
  for (const fs::path& file : {project.glossary_file(), project.locate(store.property(Property::given_glossary))}) {
    hash = stable_hash(fs::is_regular_file(file) ? read_file(file, SIZE_MAX) : "", stable_hash("\n", hash));
  }
  for (const StoryFact& fact : read_cards(project.cards_file(), project.is_in_series())) {
    if (fact.trait == Trait::gender || fact.trait == Trait::narrator) {
      hash = stable_hash(fmt::format("{} {} {} {} {}\n", fact.who, k_traits[fact.trait], fact.value, fact.since.volume,
                                     fact.since.chapter),
                         hash);
    }
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace

CurrentChecks::CurrentChecks(Project& project) : m_project(project) {}

CurrentChecks::~CurrentChecks() = default;

void CurrentChecks::look_at_files() {
  if (std::string basis = basis_of(m_project); basis != m_basis) {
    m_basis = std::move(basis);
    m_known.clear();
    m_inspection.reset();
    m_glossary.reset();
  }
}

const Glossary& CurrentChecks::glossary() {
  if (!m_glossary) {
    look_at_files();  // first, so that a change in between counts as one still to come
    return m_glossary.emplace(ProjectGlossary(m_project).entries(), m_project.require_languages().source);
  }
  return *m_glossary;
}

bool CurrentChecks::are_stored() {
  return !m_basis.empty() && m_project.store().property(Property::checked_against) == m_basis;
}

Inspection& CurrentChecks::inspection_for(UnitId unit) {
  const Glossary& names = glossary();
  if (!m_inspection || (!m_inspection->has_reached(unit) && m_writes != m_project.store().foreign_writes())) {
    m_writes = m_project.store().foreign_writes();
    m_inspection = std::make_unique<Inspection>(m_project, names);
  }
  return *m_inspection;
}

FindingsByUnit CurrentChecks::findings(UnitScope scope) {
  try {
    look_at_files();
    return m_project.store().open_findings(scope, are_stored() ? std::vector<Segment>{} : recheck(scope));
  } catch (const InputError&) {
    return m_project.store().open_findings(scope);
  }
}

void CurrentChecks::check_edit(Segment& segment) {
  try {
    look_at_files();
    inspection_for(segment.unit).checker_for(segment).check(segment);
  } catch (const InputError&) {  // a slip in the glossary must not cost an edit; the next run reports it
    const LanguagePair languages = m_project.require_languages();
    Checker{languages, Glossary({}, languages.source), m_project.length_ratio(), Gender::unknown}.check(segment);
    m_basis.clear();
  }
  std::erase_if(segment.findings, blames_a_model);
  note_partial_store();
}

std::vector<Segment> CurrentChecks::recheck(UnitScope scope, bool only_edits) {
  std::vector<Segment> changed;
  for (Segment& segment : m_project.store().translated_segments(scope)) {
    if (only_edits && segment.edit == 0) {
      continue;
    }
    const Checker checker = inspection_for(segment.unit).checker_for(segment);
    const uint64_t hash = stable_hash(segment.text, stable_hash(k_genders[checker.narrator]));
    Known& known = m_known[{segment.unit, segment.offset}];
    if (known.hash != hash) {
      known = {hash, checker.doubts_again(segment)};
    }
    if (renew_doubts(segment, known.doubts)) {
      changed.push_back(std::move(segment));
    }
  }
  return changed;
}

void CurrentChecks::store(std::span<const Segment> rechecked) {
  Store& store = m_project.store();
  store.try_transaction([&] {
    for (const Segment& segment : rechecked) {
      store.save_findings(segment);
    }
    store.set_property(Property::checked_against, m_basis);
  });
  m_inspection.reset();
}

void CurrentChecks::note_partial_store() {
  if (!are_stored()) {
    m_project.store().set_property(Property::checked_against, "");
  }
}

}  // namespace tomeglot
