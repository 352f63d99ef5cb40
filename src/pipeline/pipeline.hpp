#pragma once

#include <functional>

#include "glossary/glossary.hpp"
#include "pipeline/link.hpp"
#include "pipeline/prompts.hpp"
#include "store/store.hpp"

namespace tomeglot {

struct Pipeline {
  const PipelineOptions& options;
  const LanguagePair& languages;
  const Glossary& glossary;
  const Prompts& prompts;
  fs::path log;  ///< for prompts and replies, or empty

  /// Called only if there is work to do.
  std::function<std::vector<Server>()> get_servers;
  StallHandler on_stall;

  /// Takes the stored units through every stage that they have not had.
  void run(Store& store, Observer& observer) const;
};

/// Text from all over a book, for guessing its language and measuring its tokens.
std::string sample_of(const std::vector<std::string_view>& paragraphs);

}  // namespace tomeglot
