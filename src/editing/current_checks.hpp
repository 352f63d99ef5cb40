#pragma once

#include <memory>

#include "glossary/glossary.hpp"
#include "project/project.hpp"

namespace tomeglot {

class Inspection;

/// The checks outside a run, with the glossary and the cards as they are now. The page, `status`, `check` and the
/// exports all get their findings here, which is why they agree.
///
/// The store notes what its findings were checked against. While that holds, they are just read. After a change they
/// are worked out in memory, until `check` or a run stores them: to look at a project never writes to it, and never
/// disturbs a run that has the older glossary. One thread uses it at a time.
class CurrentChecks : public NonCopyable {
 public:
  explicit CurrentChecks(Project& project);
  ~CurrentChecks();

  /// It stays the same until `findings` or `check_edit` is called.
  const Glossary& glossary();
  bool are_stored();

  /// The open ones. If the glossary or the cards cannot be read, those that are stored.
  FindingsByUnit findings(UnitScope scope = {});

  /// For a person's text that is about to be stored.
  void check_edit(Segment& segment);

  /// The segments whose findings now differ from the stored ones, with the new ones.
  std::vector<Segment> recheck(UnitScope scope = {}, bool only_edits = false);

  /// Stores those, and notes that all are up to date. No run may be at work. If the disk does not take them, they are
  /// just worked out again.
  void store(std::span<const Segment> rechecked);

  /// Call it on storing the findings of just some segments.
  void note_partial_store();

 private:
  /// The doubts about one text, with a hash of that text and its narrator.
  struct Known {
    uint64_t hash = 0;
    std::vector<Finding> doubts;
  };

  void look_at_files();
  Inspection& inspection_for(UnitId unit);

  Project& m_project;
  std::string m_basis;  ///< see Property::checked_against
  std::optional<Glossary> m_glossary;
  std::unique_ptr<Inspection> m_inspection;
  int64_t m_writes = 0;  ///< the store's, when that was made
  std::map<std::pair<UnitId, int64_t>, Known> m_known;
};

}  // namespace tomeglot
