#pragma once

#include "project/source.hpp"

namespace tomeglot {

class Project;

/// Where a book's work and its translation go unless the user says otherwise: beside it.
fs::path default_project(const fs::path& book, const Language& target);
fs::path default_output(const fs::path& book, const Source& source, const Language& target,
                        const OutputOptions& options);

/// The extensions that this book can be written with, for a message.
std::string formats_for(const Source& source);

/// Throws if `output` is the source, or the project's copy of it.
void refuse_overwriting(const fs::path& output, const Source& source, Project& project);

/// Throws if `output` cannot take this book, or is a file that must never be overwritten.
void check_output(const fs::path& output, const Source& source);
void check_output(const fs::path& output, const Source& source, Project& project);

/// Throws if a file of that name cannot be laid out so, or hold only some chapters.
void check_layout(const fs::path& output, const OutputOptions& options);

/// What a user should be told about a file that was written.
using Remarks = std::vector<std::string>;

/// `translations` get the book's punctuation. A person's `edits` then take their place, as they were typed.
Edition edition_of(Project& project, const Source& source, Translations translations, Translations edits,
                   const OutputOptions& options);

/// A file there that we did not write, perhaps a person's edits, is first renamed.
void write_output(Project& project, const fs::path& output, std::string_view bytes, Remarks& remarks);

/// Writes the book as it stands; what is not translated yet stays in the source language.
Remarks write_book(Project& project, const Source& source, const fs::path& output, const OutputOptions& options);

/// A project keeps the options of its last run, so that an export looks the same.
OutputOptions remembered_output_options(Project& project);

/// Those of the selection, or of those the ones that have been through every stage of the last run. Throws if that
/// leaves none.
std::set<int> chapters_to_write(Project& project, const ChapterSelection& selection, bool only_finished);

struct PseudoBook {
  fs::path output;
  LanguagePair languages;
  size_t translated;
  size_t skipped;
  Remarks remarks;
};

/// Needs no model and no project. `output` may be empty.
PseudoBook write_pseudo_book(const Source& source, fs::path output, const Settings& settings);

}  // namespace tomeglot
