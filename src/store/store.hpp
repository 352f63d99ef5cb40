#pragma once

#include <map>
#include <set>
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

  /// Makes the stored units those of the book. Translations and edits follow their paragraphs; syncing.cpp says how.
  UnitSync sync_units(const Book& book, SourceChange change = SourceChange::new_file);
  SourceOverlap overlap_with(const Book& book) const;
  /// The ids of the book's units. Nothing unless they are just those that are stored.
  std::optional<std::vector<UnitId>> identify_units(const Book& book) const;
  std::vector<StoredUnit> units(UnitScope scope = {}) const;
  std::vector<std::string> chapter_titles() const;

  /// Gives it its id and its time. If it is taken, it becomes the current one, and overtakes the models' proposals; but
  /// if it has the text of a proposal, it settles just that one. A person's proposal waits for a person's decision.
  RevisionId insert_revision(const StoredRevision& revision);
  /// Those of retired units too, with just their stage and text.
  std::map<UnitId, Revision> current_revisions() const;
  /// Of any standing, the oldest first.
  std::vector<StoredRevision> history(UnitScope scope = {}) const;
  /// The open ones, the oldest first.
  std::vector<StoredRevision> proposals(UnitScope scope = {}) const;

  /// The one that was edited last comes last.
  std::vector<EditedParagraph> edited_paragraphs() const;

  void set_approved(UnitId unit, bool is_approved);
  std::vector<ChapterApprovals> approvals() const;

  /// In reading order. One whose paragraph is gone is given to the paragraph that has its place.
  std::vector<Comment> comments() const;
  int64_t add_comment(const Comment& comment);
  /// Returns whether there is such a comment.
  bool set_comment_standing(int64_t id, Comment::Standing standing);

  /// What a person is shown: each unit's proposals, the newest first, then the findings that nobody has accepted.
  /// Those of `rechecked` stand in for the stored ones.
  FindingsByUnit open_findings(UnitScope scope = {}, std::span<const Segment> rechecked = {}) const;
  /// Does nothing if the unit has been edited since the segment was read.
  void save_findings(const Segment& segment);
  /// It is not raised again for this unit. To accept a proposal's finding is to decline the proposal,
  /// which is known by its reason if the finding lacks its id.
  void accept_finding(UnitId unit, const Finding& finding);
  void reopen_finding(UnitId unit, const Finding& finding);
  /// For chunks that have been checked again.
  void drop_accepted_findings(std::span<Chunk> chunks) const;

  /// In reading order, with a person's edits in place of what the stages had made.
  std::vector<Chunk> chunks() const;
  /// Those that have a text, whether they are in a chunk or not. Their findings include the accepted ones.
  std::vector<Segment> translated_segments(UnitScope scope) const;
  /// Gives a new chunk its id. A change never takes the place of a person's edit.
  void save_chunks(std::span<Chunk> chunks, const Changes& changes = {});
  void save_chunk(Chunk& chunk, const Changes& changes = {}) { save_chunks({&chunk, 1}, changes); }
  /// Those with a step still to take.
  std::set<UnitId> unfinished_units() const;
  /// Drops the chunks of the chapters in which nothing is drafted, so that they can be cut to another size.
  void forget_undrafted_chapters();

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
  /// The last one of each stage, role and model, the oldest first. It has no costs.
  std::vector<RequestRecord> latest_requests() const;
  /// The money that services have reported for all requests. 0 if none has.
  double reported_cost() const;
};

}  // namespace tomeglot
