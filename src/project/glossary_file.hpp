#pragma once

#include <functional>

#include "glossary/files.hpp"
#include "glossary/merge.hpp"

namespace tomeglot {

/// Changes a glossary file that belongs to no project, and makes it if need be. With no store to remember the rows
/// that were written, a hidden file beside it does, so that a person's edits and deletions win here too.
/// Returns the entries, and what the format cannot hold.
GlossaryFile update_glossary_file(const fs::path& path, const GlossaryLanguages& languages,
                                  const std::function<void(GlossaryState&)>& change);

}  // namespace tomeglot
