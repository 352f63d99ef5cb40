#pragma once

#include <string_view>

#include "dispatch/servers.hpp"
#include "pipeline/options.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// How much fits in a request. It holds for the tightest of the servers, as every chunk visits them all.
struct Budget {
  size_t chunk_tokens = 0;
  size_t chunk_characters = 0;       ///< about the same amount
  size_t rewrite_tokens = SIZE_MAX;  ///< of source, where a whole chunk would leave too little room to correct it
  size_t summary_characters = 600;
  double source_scale = 1;  ///< the tokenizer's count of the source, against our estimate
  double expansion = 1.2;   ///< tokens of translation for each token of source

  size_t largest_rewrite() const { return std::min(chunk_tokens, rewrite_tokens); }

  /// With its number and line end.
  double source_tokens(std::string_view paragraph) const;
};

/// Asks each tokenizer about `sample`, which is text from the book, and about the target language.
Budget measure_budget(const std::vector<Server>& servers, const PipelineOptions& options, const LanguagePair& languages,
                      std::string_view sample, std::string_view instructions);

}  // namespace tomeglot
