#pragma once

#include "exchange/handout.hpp"
#include "project/project.hpp"
#include "settings/output_options.hpp"

// A file carries only a short stamp. What it was made of stays in the project, where no other tool can lose it.
namespace tomeglot {

/// What it takes to make a handout again, as it was.
struct ExportRecord {
  std::map<UnitId, RevisionId> revisions;
  OutputOptions options;
  WordLayout layout = WordLayout::book;
  std::optional<std::set<int>> chapters;
};

/// The units of a project and all that they have said, at one moment.
class ProjectTexts {
 public:
  /// Both must outlive it, and its handouts.
  ProjectTexts(Project& project, const Source& source);

  const ExportRecord& today() const { return m_today; }
  const std::vector<StoredRevision>& history() const { return m_history; }

  /// A unit that the record does not know has no translation in it. The findings are today's.
  Handout handout(const ExportRecord& record) const;

 private:
  Project& m_project;
  const Source& m_source;
  std::vector<UnitInfo> m_info;
  std::vector<StoredRevision> m_history;
  ExportRecord m_today;
};

/// The same handout always gets the same stamp.
std::string stamp_export(Project& project, const ExportRecord& record, const Handout& handout);

/// False if the project cannot be written to.
bool remember_export(Project& project, const ExportRecord& record, std::string_view stamp);

std::optional<ExportRecord> recall_export(Project& project, std::string_view stamp);

/// Whether the stamp is from a translation of this very source file into this language.
bool is_stamp_of_book(Project& project, std::string_view stamp);

}  // namespace tomeglot
