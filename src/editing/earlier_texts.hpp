#pragma once

#include "pipeline/renamer.hpp"
#include "store/store.hpp"

namespace tomeglot {

/// What each segment was before the last few changes in the glossary that reached it. The revisions alone will not do:
/// they do not say which names they were made for, and the parts of a long paragraph have none of their own.
class EarlierTexts {
 public:
  explicit EarlierTexts(Store& store) : m_store(store) {}

  /// The oldest first. A segment whose source has changed has none.
  std::vector<EarlierText> of(const Segment& segment);

  /// Call it before the renamed segment is stored.
  void note(const Segment& segment, const Renaming& renaming);

 private:
  /// Of one unit's revisions.
  struct Trail {
    RevisionId latest = 0;
    RevisionId latest_other_work = 0;   ///< by a person, or by a model for another reason than the glossary
    std::vector<RevisionId> proposals;  ///< the open ones that the glossary has caused
  };

  const Trail& trail_of(UnitId unit);

  Store& m_store;
  std::map<UnitId, Trail> m_trails;
};

}  // namespace tomeglot
