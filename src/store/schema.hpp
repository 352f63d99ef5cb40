#pragma once

#include <span>

#include "store/database.hpp"

namespace tomeglot {

struct Schema {
  std::string_view owner;  ///< for messages: "project"
  int application_id;
  /// Entry N takes a file from format version N to N + 1. Once released, an entry never changes.
  std::span<const char* const> migrations;
};

Schema project_schema();
Schema series_schema();

/// Creates the tables, or runs the migrations that the file has not had.
void migrate(Database& database, const Schema& schema);

}  // namespace tomeglot
