#pragma once

#include <optional>

#include "ledger/ledger.hpp"
#include "pipeline/options.hpp"
#include "util/json.hpp"

// A project keeps the ledger of its source, so that a report needs no book.
namespace tomeglot {

class Project;
class Store;
struct Source;

Ledger ledger_of(const Source& source);

void save_ledger(Store& store, const Ledger& ledger);

/// Nothing for a project that an older release made, until its next run or export.
std::optional<Ledger> stored_ledger(const Store& store);

/// For such a project it is made now, from the project's copy of the book.
Ledger require_ledger(Project& project);

/// Without what cannot lie in those chapters.
Ledger within_chapters(Ledger ledger, const ChapterSelection& chapters);

/// As it is stored, and as scripts get it: docs/completeness.md lists the keys.
Json ledger_json(const std::optional<Ledger>& ledger);

/// For a terminal, with the first `most` places. Empty if all was read.
std::string unread_text(const std::optional<Ledger>& ledger, size_t most = 10);

}  // namespace tomeglot
