#pragma once

#include "pipeline/pipeline.hpp"
#include "project/project_glossary.hpp"
#include "project/source.hpp"

namespace tomeglot {

/// Refuses a faulty --glossary before any project is made, and tells what it leaves out.
void check_given_glossary(const Settings& settings, const Language& target, Observer& observer);

/// Settles where the project's names are kept, and takes in what a person has saved. Returns that file.
fs::path take_in_names(Project& project, const Settings& settings, Observer& observer);

void tell_if_unscannable(const Language& language, bool has_summaries, Observer& observer);

/// Adds to the glossary the names in the paragraphs that are about to be drafted. The statistics see the whole book.
void build_glossary(Project& project, const Book& book, const Pipeline& pipeline);

/// Adds those whom only the summaries have named, once the drafts are done. If there are any, `follow` is to bring the
/// book in line with them.
void add_late_names(Project& project, const Pipeline& pipeline, const std::function<void()>& follow);

/// As `build_glossary`, for a book that has no project. Nothing is stored.
std::vector<GlossaryEntry> name_with_model(const Source& source, Settings settings, Observer& observer);

}  // namespace tomeglot
