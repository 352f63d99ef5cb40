#include "editing/editing.hpp"

#include <algorithm>

#include "book/carrying.hpp"
#include "book/own_marks.hpp"
#include "book/typesetting.hpp"
#include "project/output.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_edit = k_mebibyte;

std::string objection_to(const PersonsEdit& edit, const EditableUnit& unit, std::span<const StoredRevision> history) {
  if (!unit.skipped.empty()) {
    return "this paragraph is not translated: " + unit.skipped;
  }
  if (edit.parent != 0 && std::ranges::count(history, edit.parent, &StoredRevision::id) == 0) {
    return "it was made from a revision that this paragraph never had";
  }
  if (edit.text.size() > k_longest_edit) {
    return "the text is longer than 1 MiB";
  }
  if (find_invalid_utf8(edit.text)) {
    return "the text is not valid UTF-8";
  }
  if (!is_left_out(tidy_line(edit.text))) {
    return "";
  }
  if (!edit.may_be_empty) {
    return "the text is empty";
  }
  return unit.role == UnitRole::paragraph ? "" : "a heading or a title cannot be left out";
}

/// One that is about how a stage went says nothing of a person's text.
bool outlasts_an_edit(const Finding& finding) {
  const Finder finder = finding.row().finder;
  return finder == Finder::reviewer || finder == Finder::glossary ||
         (finder == Finder::source && !finding.message.starts_with(k_edit_displaced));
}

}  // namespace

Editor::Editor(Project& project)
    : m_project(project),
      m_typography(remembered_output_options(project).typography_for(project.require_languages().target)),
      m_checks(project) {}

std::string Editor::as_printed(const std::string& text, const StoredUnit& unit) const {
  return m_typography && text != unit.source ? typeset(text, unit.source, unit.role, *m_typography) : text;
}

std::vector<StoredUnit> Editor::printed_units(UnitScope scope) const {
  std::vector<StoredUnit> units = m_project.store().units(scope);
  for (StoredUnit& unit : units) {
    if (unit.translation && !unit.is_edited) {
      unit.translation = as_printed(*unit.translation, unit);
    }
  }
  return units;
}

std::vector<EditableUnit> Editor::units(UnitScope scope) {
  FindingsByUnit findings = m_checks.findings(scope);
  std::vector<EditableUnit> units;
  for (StoredUnit& stored : printed_units(scope)) {
    EditableUnit& unit = units.emplace_back(EditableUnit{std::move(stored)});
    unit.findings = std::move(findings[unit.id]);
    std::ranges::stable_sort(unit.findings, std::greater(), [](const Finding& each) { return each.row().severity; });
  }
  return units;
}

std::vector<StoredRevision> Editor::history(UnitScope scope) const {
  std::map<UnitId, StoredUnit> units;
  for (const StoredUnit& unit : m_project.store().units(scope)) {
    units.emplace(unit.id, unit);
  }
  std::vector<StoredRevision> history = m_project.store().history(scope);
  for (StoredRevision& revision : history) {
    // A proposal is stored with its final punctuation.
    if (!revision.is_edit() && revision.standing <= Standing::late) {
      revision.text = as_printed(revision.text, units[revision.unit]);
    }
  }
  return history;
}

std::vector<EditResult> Editor::store(std::span<const PersonsEdit> edits) {
  std::vector<EditResult> results;
  m_project.store().transaction(
      [&] { results = transformed(edits, [&](const PersonsEdit& edit) { return store_one(edit); }); });
  return results;
}

EditResult Editor::store_one(const PersonsEdit& edit) {
  using enum EditResult::Outcome;
  const std::vector<EditableUnit> found = edit.unit > 0 ? units({.unit = edit.unit}) : std::vector<EditableUnit>{};
  if (found.empty()) {
    return {refused, 0, "this paragraph is no longer in the book"};
  }
  const EditableUnit& unit = found.front();
  std::vector<StoredRevision> since = history({.unit = unit.id});
  if (std::string objection = objection_to(edit, unit, since); !objection.empty()) {
    return {refused, unit.revision, std::move(objection)};
  }
  std::erase_if(since, [&](const StoredRevision& each) { return each.id < edit.parent; });

  const RepairedText mended = with_sound_tags(unit.source, tidy_line(edit.text));
  if (std::ranges::any_of(since, [&](const StoredRevision& each) {
        return each.text == mended.text &&
               (each.id == edit.parent || each.id == unit.revision || (each.is_edit() && edit.parent != unit.revision));
      })) {
    return {unchanged, unit.revision};
  }
  const bool is_stale = std::ranges::any_of(since, [&](const StoredRevision& each) {
    return each.id > edit.parent && each.is_edit() && each.standing == Standing::taken &&
           (edit.origin.empty() || each.model != edit.origin);
  });
  StoredRevision revision{{unit.id, std::string(k_edit_stage), edit.origin, mended.text, edit.reason}};
  revision.parent = is_stale ? edit.parent : unit.revision;
  if (is_stale) {
    revision.standing = Standing::proposed;
    revision.reason =
        fmt::format("another edit was made at the same time{}{}", edit.reason.empty() ? "" : ", ", edit.reason);
    m_project.store().insert_revision(revision);
    return {conflict, unit.revision, "it has been edited since, so this text is kept as a proposal"};
  }

  const std::string remark = mended.guesses.empty() || is_left_out(mended.text)
                                 ? ""
                                 : "markup was lost, and its place is a guess: " + mended.guesses;
  return {stored, take(unit, revision, edit.keeps_notes, remark), remark};
}

RevisionId Editor::take(const EditableUnit& unit, const StoredRevision& revision, bool keeps_notes,
                        const std::string& markup_remark) {
  Segment segment{.unit = unit.id, .source = unit.source, .text = without_own_marks(revision.text)};
  if (!is_left_out(revision.text)) {
    if (keeps_notes) {
      std::ranges::copy_if(unit.findings, std::back_inserter(segment.findings), outlasts_an_edit);
    }
    m_checks.check_edit(segment);
  }
  if (!markup_remark.empty()) {
    segment.findings.push_back({FindingKind::tags, markup_remark});
  }
  segment.edit = m_project.store().insert_revision(revision);
  m_project.store().save_findings(segment);
  return segment.edit;
}

void Editor::propose(const Revision& revision) {
  Store& store = m_project.store();
  store.transaction([&] {
    for (const StoredUnit& unit : store.units({.unit = revision.unit})) {
      StoredRevision proposal{revision, 0, unit.revision, Standing::proposed};
      proposal.text = with_own_marks_of(unit.translation.value_or(""), as_printed(revision.text, unit));
      store.insert_revision(proposal);
    }
  });
}

bool Editor::approve(UnitId unit, RevisionId revision) {
  const std::vector<EditableUnit> found = unit > 0 ? units({.unit = unit}) : std::vector<EditableUnit>{};
  if (found.empty() || !found[0].skipped.empty() || found[0].revision != revision || revision == 0) {
    return false;
  }
  if (const EditableUnit& read = found[0]; !read.is_edited) {
    take(read, {{unit, std::string(k_edit_stage), "", read.translation.value_or(""), "approved"}, 0, revision}, true,
         "");
  }
  m_project.store().set_approved(unit, true);
  return true;
}

void Editor::accept_findings(std::span<const UnitId> units) {
  Store& store = m_project.store();
  store.transaction([&] {
    FindingsByUnit open = m_checks.findings();
    for (const UnitId unit : units) {
      for (const Finding& finding : open[unit]) {
        store.accept_finding(unit, finding);
      }
    }
  });
}

}  // namespace tomeglot
