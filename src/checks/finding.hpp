#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tomeglot {

struct Sample;

/// Each has a row in finding_kinds.hpp, in this order.
enum class FindingKind {
  empty,
  reserved_token,
  refusal,
  repetition,
  echo,
  script,
  name,
  gender,
  address,
  length,
  mixed_alphabets,
  foreign_words,
  leftover,
  numbers,
  quotes,
  doubled,
  additions,
  language,
  unchanged,
  untranslated,
  alignment,
  fallback,
  tags,
  stage_failed,
  stage_retried,
  note,
  pun,
  verse,
  coinage,
  renamed,
  regendered,
  agreement,
  source_changed,
  proposal,
  skipped,
  other,
};

enum class Finder {
  proof,     ///< a check which proves that a reply is no translation
  doubt,     ///< a check which merely suspects. Its findings are replaced whenever the checks run.
  draft,     ///< it is about how the draft went, and goes with that draft
  stage,     ///< it is about how a later stage went
  reviewer,  ///< the model that reviews
  glossary,  ///< a change in it
  source,    ///< a new version of the book
  project,   ///< it is worked out when it is shown
};

enum class Mender {
  person,
  correction,  ///< it sends the paragraph to be corrected
  amendment,   ///< it sends the paragraph to be amended
  both,        ///< as `correction`, and an amendment is told of it too
};

struct FindingKindRow {
  FindingKind kind;
  std::string_view name;   ///< in the store, in JSON and on the command line
  std::string_view label;  ///< on the page
  int severity;  ///< 3 where text is missing or contested, 2 where the meaning or a name may be wrong, 1 for the rest
  Finder finder;
  Mender mender;
  std::vector<std::string> (*check)(const Sample&) = nullptr;  ///< for a proof or a doubt
};

const FindingKindRow& row_of(FindingKind kind);

/// A name that this version does not know is `other`, so a new check needs no new project format.
FindingKind finding_kind_named(std::string_view name);

/// A flaw in a translation, for a model to mend or a person to look at.
struct Finding {
  FindingKind kind = FindingKind::other;
  std::string message;
  int64_t proposal = 0;  ///< the revision that a finding of that kind stands for

  const FindingKindRow& row() const { return row_of(kind); }
  bool operator==(const Finding&) const = default;
};

inline bool is_doubt(const Finding& finding) {
  return finding.row().finder == Finder::doubt;
}

/// A person may add to a text what they like.
inline bool blames_a_model(const Finding& finding) {
  return finding.kind == FindingKind::additions;
}

inline bool is_amendment(const Finding& finding) {
  return finding.row().mender == Mender::amendment;
}

inline bool is_correctable(const Finding& finding) {
  return finding.row().mender == Mender::correction || finding.row().mender == Mender::both;
}

}  // namespace tomeglot
