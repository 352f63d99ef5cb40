#pragma once

#include "pipeline/stages/stage_context.hpp"

// Requests that are answered with whole paragraphs: drafts, corrections, and the classic proofreading.
namespace tomeglot {

/// What a reply has for one paragraph.
struct Rendering {
  std::string text;             ///< with sound tags
  std::string defect;           ///< why it is of no use
  std::optional<Finding> flaw;  ///< it will do, but is worth one more try
  bool misplaced = false;       ///< it seems to be, in part or whole, a neighbour's translation

  bool is_usable() const { return defect.empty() && !misplaced; }
};

/// Puts the paragraphs last in the question, and holds the reply to their shape.
Question ask_for_prose(const StageContext& context, std::string prompt, PromptValues values,
                       const std::vector<std::string>& paragraphs);

/// One rendering for each of the job's segments. Where the whole answer failed, that is the defect of each.
std::vector<Rendering> read_prose(const StageContext& context, const Attempt<std::string>& answer);

/// Whether numbered lines stop in mid-sentence, although the last of the job's sources does not.
std::function<bool(std::string_view)> test_for_breaking_off(const StageContext& context);

/// "Source 1: …" lines. They have no `[1]`, which marks only the paragraphs to answer.
std::string list_sources(const StageContext& context);

/// Each such line with its numbered translation under it.
std::string list_pairs(const StageContext& context);

}  // namespace tomeglot
