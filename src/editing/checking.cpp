#include "editing/checking.hpp"

#include <algorithm>
#include <climits>
#include <set>

#include "editing/earlier_texts.hpp"
#include "editing/inspection.hpp"
#include "pipeline/renamer.hpp"
#include "util/strings.hpp"

namespace tomeglot {

Report current_report(Project& project) {
  return make_report(project, [&] { return CurrentChecks(project).findings(); });
}

Report check_project(Project& project) {
  const auto lock = project.try_lock();
  CurrentChecks checks(project);
  checks.glossary();  // a mistake in it is reported even if there is nothing to check
  std::vector<Segment> rechecked;
  Report report = make_report(project, [&] {
    rechecked = checks.recheck();
    return project.store().open_findings({}, rechecked);
  });
  if (lock) {
    checks.store(rechecked);
  }
  report.running = report.running && !lock;  // our own lock looks like a run's
  return report;
}

GlossaryEffect follow_glossary(Project& project, CurrentChecks& checks, bool source_has_changed) {
  Store& store = project.store();
  const Glossary& glossary = checks.glossary();
  const auto applied = store.applied_glossary();
  if (!applied) {
    store.save_applied_glossary(glossary.entries());
  }
  if (!applied || (applied == glossary.entries() && !source_has_changed)) {
    if (!checks.are_stored()) {
      checks.store(checks.recheck());
    }
    return {};
  }

  const LanguagePair languages = project.require_languages();
  const Renamer of_old_chapters(*applied, glossary, languages);
  const Renamer of_new_chapters(*applied, glossary, languages, true);
  const int first_new = parse_number<int>(store.property(Property::names_due_from)).value_or(INT_MAX);
  Inspection inspection(project, glossary);
  std::vector<Chunk> chunks = store.chunks();
  Changes changes{.stage = std::string(k_rename_stage), .has_spaces = languages.target.spaces_between_sentences};
  EarlierTexts earlier(store);
  std::vector<std::pair<const Segment*, Renaming>> renamings;
  std::set<UnitId> respelled;
  std::set<UnitId> to_amend;
  for (Chunk& chunk : chunks) {
    const Renamer& renamer = chunk.chapter < first_new ? of_old_chapters : of_new_chapters;
    for (Segment& segment : chunk.segments) {
      const std::vector<EarlierText> past = renamer.has_changes() ? earlier.of(segment) : std::vector<EarlierText>{};
      renamings.emplace_back(&segment, renamer.apply(segment, inspection.checker_for(segment), past));
      if (const std::string& reason = renamings.back().second.reason; !reason.empty()) {
        changes.reasons[segment.unit] = reason;
        if (segment.edit == 0) {  // for a person's text it is only a proposal
          respelled.insert(segment.unit);
        }
      }
      if (std::ranges::any_of(segment.findings, is_amendment)) {
        to_amend.insert(segment.unit);
      }
    }
  }
  store.transaction([&] {
    for (const auto& [segment, renaming] : renamings) {
      earlier.note(*segment, renaming);
    }
    store.save_chunks(chunks, changes);
    store.save_applied_glossary(glossary.entries());
    checks.note_partial_store();
  });
  checks.store(checks.recheck({}, true));
  return {respelled.size(), to_amend.size()};
}

}  // namespace tomeglot
