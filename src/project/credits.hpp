#pragma once

#include "project/project.hpp"
#include "project/source.hpp"

namespace tomeglot {

/// Whether a file of that name has a place for credits.
bool is_fb2(const fs::path& file);

/// The authors of the book whose names neither the settings, the glossary nor an earlier answer of a model give in the
/// target's script.
std::vector<std::string> authors_to_spell(Project& project, const Source& source, const OutputOptions& options);

/// It holds for the whole series.
void remember_author(Project& project, std::string_view name, std::string_view spelled);

/// The series is called as its folder is. A name that the options lack is the last run's.
Credits credits_of(Project& project, const Source& source, const OutputOptions& options);

}  // namespace tomeglot
