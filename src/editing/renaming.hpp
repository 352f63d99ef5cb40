#pragma once

#include "glossary/glossary.hpp"
#include "project/project.hpp"

// What a person is shown before they change a name.
namespace tomeglot {

struct RenamedParagraph {
  UnitId unit = 0;
  std::string before;
  std::string after;
  bool needs_model = false;
};

/// The paragraphs that the change would reach, each as it would be.
std::vector<RenamedParagraph> preview_renaming(Project& project, const std::vector<GlossaryEntry>& present,
                                               const Glossary& changed);

/// A paragraph that has a name, and how its translation renders it.
struct NameUse {
  UnitId unit = 0;
  std::string source;
  std::vector<std::string> right;
  std::vector<std::string> wrong;
};

/// `entry` is one of the glossary's.
std::vector<NameUse> uses_of(Project& project, const Glossary& glossary, const GlossaryEntry* entry);

}  // namespace tomeglot
