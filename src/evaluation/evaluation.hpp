#pragma once

#include "evaluation/reference.hpp"
#include "project/project.hpp"

namespace tomeglot {

struct NameTally {
  size_t kept = 0;
  size_t wrong = 0;  ///< misspelled, or left out of a paragraph altogether

  /// Nothing if there is no mention.
  std::optional<double> consistency() const;
};

/// How good one state of a translation is, as far as code can tell.
struct Scores {
  NameTally names;
  std::optional<double> chrf;
};

struct Evaluation {
  struct Name {
    std::string source;
    std::string target;
    NameTally tally;
    std::map<std::string, size_t> wrong_words;  ///< the empty one counts the omissions
  };

  struct StageEffect {
    StageCost cost;
    size_t paragraphs = 0;        ///< that it wrote or changed
    size_t words = 0;             ///< that it inserted, deleted or replaced
    std::optional<Scores> after;  ///< nothing for a stage that writes no text
  };

  size_t paragraphs = 0;  ///< translated
  size_t compared = 0;    ///< of those, with the reference
  Scores scores;
  std::vector<Name> inconsistent;  ///< the worst first
  std::optional<Alignment::Level> alignment;
  std::vector<StageEffect> stages;
};

/// `reference` may be empty.
Evaluation evaluate_project(Project& project, const fs::path& reference);

/// A translation that is a file, such as another program's. Each of the other files may be empty.
struct FilesToEvaluate {
  fs::path translation;
  fs::path reference;
  fs::path source;
  fs::path glossary;
  std::optional<LanguagePair> languages;  ///< needed with a source
};
Evaluation evaluate_files(const FilesToEvaluate& files);

}  // namespace tomeglot
