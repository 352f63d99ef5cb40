#pragma once

#include "project/project.hpp"
#include "store/series_store.hpp"

namespace tomeglot {

/// The store beside the glossary and the cards. Whoever writes those holds its transaction, so volumes and tabs take
/// turns.
inline StoreFile& home_store(Project& project) {
  return project.series() != nullptr ? static_cast<StoreFile&>(*project.series()) : project.store();
}

}  // namespace tomeglot
