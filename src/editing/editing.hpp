#pragma once

#include "editing/current_checks.hpp"
#include "text/typography.hpp"

// The one way in which a person's work enters a project. It takes no lock, so it works while a run does.
//
// An edit names the revision that it was made from. What models have done since gives way to it, and nothing that they
// do later replaces it. If a person has changed the paragraph since, the edit is a conflict: it is kept as a proposal.
namespace tomeglot {

/// A unit as a person sees it: its translation has the punctuation that it will have in the book.
struct EditableUnit : StoredUnit {
  std::vector<Finding> findings;  ///< the open ones, the worst first
};

struct PersonsEdit {
  UnitId unit = 0;
  RevisionId parent = 0;  ///< 0 if the unit had no translation
  std::string text;       ///< tagged; see `as_words`
  std::string reason;     ///< for the history, such as "imported from book.xlf"
  /// Edits from one origin follow one another without a conflict, as when a file is imported again after more work.
  /// The history shows it where a model's name would be. Edits that have none always conflict.
  std::string origin;
  bool keeps_notes = false;   ///< for a change that was not made with the reviewer's notes in mind
  bool may_be_empty = false;  ///< for a paragraph that is to be left out
};

struct EditResult {
  enum class Outcome {
    stored,
    unchanged,  ///< the text is its parent's, or one that the unit has had since
    conflict,
    refused,
  };

  Outcome outcome;
  RevisionId revision = 0;  ///< the unit's current one, whatever the outcome
  std::string remark;       ///< why it was not stored, or which tags had to be put back
};

/// One thread uses it at a time.
class Editor {
 public:
  explicit Editor(Project& project);

  /// In reading order, with the skipped ones, and with the punctuation that they will have in the book.
  std::vector<StoredUnit> printed_units(UnitScope scope = {}) const;
  /// The same, with their findings.
  std::vector<EditableUnit> units(UnitScope scope = {});

  /// The oldest first, each with the punctuation that it would have in the book.
  std::vector<StoredRevision> history(UnitScope scope = {}) const;

  /// In one transaction, with a result for each. One that fails does not stop the others.
  std::vector<EditResult> store(std::span<const PersonsEdit> edits);

  /// A model's answer to a person's request, which waits for their decision.
  void propose(const Revision& revision);

  /// Makes the text a person's, if it is still that revision, and marks it. Returns whether it could.
  bool approve(UnitId unit, RevisionId revision);

  /// Leaves these units as they are, and closes their open findings.
  void accept_findings(std::span<const UnitId> units);

  /// Nothing if it is switched off.
  const std::optional<Typography>& typography() const { return m_typography; }

 private:
  EditResult store_one(const PersonsEdit& edit);
  /// Makes a person's revision the current one, with its findings.
  RevisionId take(const EditableUnit& unit, const StoredRevision& revision, bool keeps_notes,
                  const std::string& markup_remark);
  std::string as_printed(const std::string& text, const StoredUnit& unit) const;

  Project& m_project;
  std::optional<Typography> m_typography;
  CurrentChecks m_checks;
};

}  // namespace tomeglot
