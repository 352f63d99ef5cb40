#pragma once

#include <map>
#include <span>

#include "glossary/scan.hpp"
#include "store/records.hpp"
#include "store/store_file.hpp"

namespace tomeglot {

/// A project's SQLite file; schema.cpp describes it.
class Store : public StoreFile {
 public:
  /// With no path, it lives in memory.
  explicit Store(const std::filesystem::path& path = {});

  /// Units keep their ids, and so their translations, as long as their text is the same. The rest are retired.
  UnitSync sync_units(const Book& book);
  Translations translations_for(const Book& book) const;
  /// Those of the translations that are a person's.
  Translations edits_for(const Book& book) const;
  std::vector<StoredUnit> units(UnitScope scope = {}) const;
  std::vector<std::string> chapter_titles() const;

  /// What a stage has made of a unit's saved segments. It never takes the place of a person's edit.
  void append_revision(const Revision& revision);
  /// Gives it its id and its time. If it is taken, it becomes the current one.
  RevisionId insert_revision(const StoredRevision& revision);
  /// Those that were taken, the oldest first.
  std::vector<Revision> revisions() const;
  /// Of any standing, the oldest first.
  std::vector<StoredRevision> history(UnitScope scope = {}) const;
  /// At most one for each unit.
  std::vector<StoredRevision> proposals() const;

  /// Those that no person has accepted.
  std::map<UnitId, std::vector<Finding>> open_findings(UnitScope scope = {}) const;
  /// They count for as long as the unit's current revision is a person's.
  void save_edit_findings(UnitId unit, std::span<const Finding> findings);
  /// It is not raised again for this unit. To accept a proposal's finding is to decline the proposal.
  void accept_finding(UnitId unit, const Finding& finding);
  void reopen_finding(UnitId unit, const Finding& finding);
  /// For chunks that have been checked again.
  void drop_accepted_findings(std::span<Chunk> chunks) const;

  /// In reading order, with a person's edits in place of what the stages had made.
  std::vector<Chunk> chunks() const;
  /// Gives a new chunk its id.
  void save_chunk(Chunk& chunk);
  /// Drops the chunks of the chapters in which nothing is drafted, so that they can be cut to another size.
  void forget_undrafted_chapters();
  /// The texts of a unit's segments, in order. They can be in several chunks.
  std::vector<std::string> parts_of(UnitId unit) const;

  /// By the last chapter that they cover. That of chapter 0 covers the earlier volumes.
  std::map<int, std::string> book_summaries() const;
  void save_book_summary(int last_chapter, std::string_view text);
  void forget_book_summary(int last_chapter);

  /// By the name that the model was asked about.
  std::map<std::string, NameVerdict> verdicts() const;
  void save_verdict(std::string_view name, const NameVerdict& verdict);
  void forget_verdicts();

  std::vector<NarratorHint> narrator_hints() const;
  void save_narrator_hints(std::span<const NarratorHint> hints);

  /// The entries that the translation was last brought in line with.
  std::optional<std::vector<GlossaryEntry>> applied_glossary() const;
  void save_applied_glossary(const std::vector<GlossaryEntry>& entries);

  void log_request(const RequestRecord& request);
  std::vector<StageCost> costs() const;
};

}  // namespace tomeglot
