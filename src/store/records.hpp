#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "book/book.hpp"
#include "checks/finding.hpp"
#include "glossary/entry.hpp"
#include "llm/chat.hpp"
#include "store/step.hpp"
#include "store/story.hpp"

namespace tomeglot {

using UnitId = int64_t;
using RevisionId = int64_t;  ///< a later one is greater; 0 is none

/// The stage of every revision that a person has made.
constexpr std::string_view k_edit_stage = "edit";

/// The origin of an edit by which a person has had a word of theirs put into a draft. Nothing is learned from it.
constexpr std::string_view k_choice_origin = "word choice";

/// What travels as one numbered line: a unit, or a part of one that is too long for a chunk.
struct Segment {
  UnitId unit = 0;
  int64_t offset = 0;  ///< orders the parts of a unit
  std::string source;
  std::string draft;  ///< kept apart from `text`, so that later prompts do not depend on how far the review has got
  std::string text;
  Step step = Step::draft;
  int tries = 0;           ///< failed ones, at this step
  int batch = 0;           ///< segments go out together while their step, tries and batch agree
  bool sent_back = false;  ///< its correction falls to the translator
  std::vector<Finding> findings;
  RevisionId edit =
      0;  ///< the edit that it holds, less its own marks. It is then whole and done, and a change is only proposed.
};

/// The story of a chapter up to the end of a chunk.
struct Summary {
  std::string text;
  /// From this chunk, whose place is their stamp. Everyone in it has one on gender, as has each thing that recurs.
  std::vector<StoryFact> facts;
};

/// Neighbouring segments of one chapter, and all the state of the work on them. The next request is a function of
/// this state alone, which is why a killed run goes on exactly where it was.
struct Chunk {
  int64_t id = 0;
  int chapter = 0;
  int round = 0;  ///< how many runs have given up on some of it; varies the seed
  std::optional<Summary> summary;
  int summary_tries = 0;
  std::vector<Segment> segments;
};

struct Revision {
  UnitId unit = 0;
  std::string stage;
  std::string model;
  std::string text;
  std::string reason;
};

/// What a stage has done to the texts of some segments, each of which makes a revision of its unit.
struct Changes {
  std::string stage;
  std::string model;
  std::map<UnitId, std::string> reasons;  ///< for each unit that has changed
  bool has_spaces = true;                 ///< between sentences, and so between the parts of a unit
};

/// What became of a revision. Only one that is taken has ever been in the book.
enum class Standing {
  taken,
  late,      ///< a model's reply to a text that a person had edited meanwhile
  proposed,  ///< for a person to decide on; a unit can have several
  declined,
};
constexpr Names<Standing, 4> k_standings{{"taken", "late", "proposed", "declined"}};

struct StoredRevision : Revision {
  RevisionId id = 0;
  RevisionId parent = 0;
  Standing standing = Standing::taken;
  std::string created;  ///< 2031-05-17T09:30:00Z

  bool is_edit() const { return stage == k_edit_stage; }
};

using FindingsByUnit = std::map<UnitId, std::vector<Finding>>;

/// How the finding starts that a unit has if it keeps an earlier translation.
constexpr std::string_view k_redo_failed = "redoing it failed, so it is as it was: ";

/// How the finding starts that holds an edit whose paragraph is gone.
constexpr std::string_view k_edit_displaced = "an edited paragraph is no longer in the book: ";

/// Some of the units that are not retired. What is left at 0 excludes none.
struct UnitScope {
  int chapter = 0;
  UnitId unit = 0;
  RevisionId since = 0;  ///< those whose current revision is this one or a later one
};

/// One that is `entered` has gone into the glossary, and is not offered again even if a person erases it there.
enum class NameOutcome { open, kept, entered, junk, failed };
constexpr Names<NameOutcome, 5> k_name_outcomes{{"open", "kept", "entered", "junk", "failed"}};

/// What the model has made of a name so far.
struct NameVerdict {
  NameOutcome outcome = NameOutcome::open;
  int tries = 0;
  GlossaryEntry entry;  ///< if it is kept
};

struct RequestRecord {
  std::string stage;
  std::string role;
  std::string model;
  int chapter = 0;  ///< 0 if it is about the whole book
  bool retry = false;
  Usage usage;
  std::string problem;  ///< empty if the whole reply was good
};

/// The sums of one stage's requests.
struct StageCost {
  std::string stage;
  int64_t requests = 0;
  int64_t retries = 0;
  int64_t prompt_tokens = 0;
  int64_t cached_tokens = 0;
  int64_t reply_tokens = 0;
  double seconds = 0;
};

struct StoredUnit {
  UnitId id = 0;
  int chapter = 0;
  std::string place;
  std::string source;
  std::string skipped;
  std::optional<std::string> translation;
  UnitRole role = UnitRole::paragraph;
  size_t position = 0;      ///< among the book's units
  RevisionId revision = 0;  ///< the current one
  bool is_edited = false;   ///< that is a person's
  bool is_approved = false;
};

struct ChapterApprovals {
  int chapter = 0;
  int64_t paragraphs = 0;  ///< that are to be translated
  int64_t approved = 0;
};

/// A person's remark on a paragraph. One that is deleted is kept, so that a Word file does not bring it back.
struct Comment {
  enum class Standing { open, resolved, deleted };

  int64_t id = 0;
  UnitId unit = 0;
  std::string author;
  std::string text;
  std::string quote;  ///< the words that it is about, if it is not about the whole paragraph
  std::string created;
  Standing standing = Standing::open;
  int chapter = 0;
};
constexpr Names<Comment::Standing, 3> k_comment_standings{{"open", "resolved", "deleted"}};

/// A paragraph that a person has changed, and what a model had made of it.
struct EditedParagraph {
  UnitId unit = 0;
  std::string source;
  std::string before;  ///< empty if no model has translated it
  std::string after;
};

/// Why a book's units may differ from the stored ones.
enum class SourceChange {
  new_file,
  new_reader,  ///< it is the same file, which an earlier release read otherwise, so no translation may go
};

/// How a book differed from the stored units.
struct UnitSync {
  /// What became of the edited ones among them.
  struct Edits {
    size_t restyled = 0;
    size_t changed = 0;
    size_t displaced = 0;  ///< their paragraph is gone
  };

  size_t added = 0;  ///< new, or with other words
  size_t retired = 0;
  size_t restyled = 0;  ///< with the same words, but other quote marks, dashes or markup
  Edits edits;
  std::vector<UnitId> ids;  ///< for each of the book's units
};

/// How much a book has in common with what a project holds.
struct SourceOverlap {
  /// Of one side, how much is on the other too.
  struct Share {
    size_t paragraphs = 0;
    size_t paragraphs_missing = 0;
    size_t bytes = 0;
    size_t bytes_missing = 0;

    void add(std::string_view text, bool is_shared) {
      ++paragraphs;
      bytes += text.size();
      paragraphs_missing += is_shared ? 0 : 1;
      bytes_missing += is_shared ? 0 : text.size();
    }
    bool is_mostly_missing() const { return 2 * bytes_missing > bytes; }
  };

  Share translated;
  Share book;
  size_t edits_gone = 0;
};

}  // namespace tomeglot
