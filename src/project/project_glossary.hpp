#pragma once

#include "glossary/glossary.hpp"
#include "project/mass_change.hpp"
#include "project/project.hpp"

namespace tomeglot {

/// The glossary of a project: `glossary.csv` in its folder or its series', under the file given with `--glossary`.
class ProjectGlossary {
 public:
  /// A mass change that is not among the `agreed` stops every write.
  explicit ProjectGlossary(Project& project, AgreedChanges agreed = {});

  fs::path file() const { return m_own.path(); }

  /// That one, and the given one if it is there.
  std::vector<KeptFile> files() const;

  /// What a run uses.
  std::vector<GlossaryEntry> entries() const;
  Glossary load() const { return {entries(), m_languages.source}; }

  /// The rows of `file()`, as a person has left them.
  GlossaryState read() const;

  /// The same, each with the origin that the file states.
  std::vector<GlossaryEntry> rows_as_written() const;

  std::optional<MassChange> mass_change_in(const KeptFile& file, const FileState& state) const;

  /// Takes in the files as they were saved, changes `file()`, and writes it if need be. Another volume that does the
  /// same waits its turn.
  void update(VersionCause cause, const std::function<void(GlossaryState&)>& change);

  /// Goes back to a version of one of the `files`. The caller holds the transaction of the store beside `file()`.
  void restore(const KeptFile& file, const FileVersion& version);

  /// A person's entries, which outrank the rows that are there.
  ImportCounts import(const std::vector<GlossaryEntry>& entries);

  /// Later runs and commands read this file too, for as long as it exists.
  void remember_given(const fs::path& file);
  std::vector<GlossaryEntry> given() const;

  /// Moves the entries with these sources from the given file to `file()`, where they can be changed. The given file
  /// is left as it is. Its row no longer counts, until someone changes it there.
  void take_over(const std::set<std::string>& sources);

 private:
  std::optional<KeptFile> given_file() const;
  std::vector<GlossaryEntry> parse(const std::string& bytes, const fs::path& file) const;
  GlossaryState understand(const GlossaryState& remembered, std::vector<GlossaryEntry> rows) const;
  GlossaryState take_in_own();
  void take_in_given(GlossaryState& state);
  void write_if_changed(const GlossaryState& state, const std::vector<GlossaryEntry>& written, VersionCause cause);
  std::set<std::string> sources_in_use() const;

  Project& m_project;
  StoreFile& m_store;  ///< the one beside the file
  LanguagePair m_languages;
  AgreedChanges m_agreed;
  KeptFile m_own;
};

}  // namespace tomeglot
