#pragma once

#include <functional>

#include "dispatch/dispatcher.hpp"
#include "pipeline/prompting/prompts.hpp"
#include "pipeline/prompting/story_memory.hpp"
#include "store/store.hpp"

namespace tomeglot {

struct Pipeline {
  const PipelineOptions& options;
  const LanguagePair& languages;
  const Prompts& prompts;
  fs::path log;  ///< for prompts and replies, or empty
  Observer& observer;

  /// Called only if there is work to do.
  std::function<Dispatcher&()> get_dispatcher;
  /// Without it, nothing is read during the glossary stage.
  std::function<Backstory()> get_backstory;
  RunHooks hooks;
  mutable bool has_compared_models = false;

  /// The glossary stage. Returns a verdict on each candidate, and asks only for those that the store lacks or that
  /// failed.
  std::map<std::string, NameVerdict> judge_names(Store& store, std::span<const Candidate> candidates,
                                                 const Glossary& settled) const;

  /// Makes the summaries of the selected chapters, unless the mode has none before the draft, or a reader is waiting
  /// for the first chapter.
  void read_ahead(Store& store, const Glossary& glossary) const;

  /// Takes the stored units through every later stage that they have not had, or that failed.
  void run(Store& store, const Glossary& glossary) const;
};

}  // namespace tomeglot
