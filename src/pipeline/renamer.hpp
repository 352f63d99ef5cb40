#pragma once

#include <map>
#include <span>

#include "glossary/respelling.hpp"
#include "pipeline/checker.hpp"
#include "util/lists.hpp"

namespace tomeglot {

/// The stage of the revisions that code makes.
constexpr std::string_view k_rename_stage = "rename";

/// A segment as it was before a change in the glossary reached it. A rename can lose what no later one can work out,
/// such as the cases of Моррин once it has been Морри. So if the change is taken back, this returns.
struct EarlierText {
  std::map<std::string, std::string> renderings;  ///< of the entries that it depends on, by source
  std::string text;
  std::vector<Finding> findings;  ///< those that still earlier changes had left
  RevisionId revision = 0;        ///< the latest of its unit
  bool is_untouched = true;       ///< since then, by all but changes in the glossary
};

struct Renaming {
  std::string reason;                  ///< why the text has changed, if it has
  std::optional<EarlierText> earlier;  ///< if any change has reached the segment
  bool is_taken_back = false;          ///< it is just as it once was
};

/// Brings finished work in line with a glossary that a person has changed. It does no input or output, so it can
/// also show what a change would do.
///
/// An entry that was added, retranslated or regendered makes the paragraphs that name it stale. What a model has added
/// makes nothing stale, or each new chapter of a serial would reopen the old ones.
class Renamer {
 public:
  /// `applied` is the glossary that the work is in line with. `with_late_names` is for the chapters whose summaries
  /// have just added to it, where a model's new entries count too.
  Renamer(const std::vector<GlossaryEntry>& applied, const Glossary& glossary, const LanguagePair& languages,
          bool with_late_names = false);

  bool has_changes() const { return !m_before.empty(); }
  std::vector<const GlossaryEntry*> changed_entries() const {
    return transformed(m_before, [](const auto& each) { return each.first; });
  }

  /// Whether plain text names an entry that has changed.
  bool affects(std::string_view source) const;

  /// Replaces the old renderings, checks the segment again, and marks it for a model if code cannot be sure.
  /// `past` has what earlier calls returned for it, the oldest first.
  Renaming apply(Segment& segment, const Checker& checker, std::span<const EarlierText> past) const;

  /// Whether a revision was made only to follow the glossary, by code or by a model.
  static bool has_caused(const Revision& revision);

 private:
  using Entries = std::vector<const GlossaryEntry*>;

  std::string describe_change(const GlossaryEntry& entry) const;
  const EarlierText* text_to_return_to(std::span<const EarlierText> past, const Entries& named) const;
  Respelling respelled(std::string_view text, const GlossaryEntry& entry, Entries named) const;
  std::string draft_respelled(const Segment& segment, const Entries& named) const;
  std::string replace_names(Segment& segment, const Entries& named, const Checker& checker,
                            std::span<const EarlierText> past) const;

  const Glossary& m_glossary;
  Inflector m_inflector;
  std::map<const GlossaryEntry*, GlossaryEntry> m_before;  ///< of the changed ones; blank for one that is new
  std::map<std::string_view, const GlossaryEntry*> m_by_source;
  Entries m_regendered;
};

}  // namespace tomeglot
