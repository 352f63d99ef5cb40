#include "pipeline/scheduling/budget.hpp"

#include <algorithm>

#include "llm/tokens.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr double k_smallest_chunk = 40;
constexpr double k_largest_briefing = 1400;
constexpr double k_summaries_in_a_briefing = 7;  // the room that the story, the glossary and the last lines take

/// What a model's tokenizer makes of the two languages.
struct TokenRates {
  double source_scale;
  double source_per_character;
  double expansion;
  double instructions;
};

TokenRates measure_rates(const Model& model, const PipelineOptions& options, const LanguagePair& languages,
                         std::string_view sample, std::string_view instructions) {
  const auto count = [&](std::string_view text) {
    const auto counted = model.count_tokens(text, Cancellation());
    return std::max(1.0, counted ? static_cast<double>(*counted) : estimate_tokens(text) * 1.1);
  };
  const std::string target_sample = languages.target.sample_words();
  const double source = count(sample);
  const double source_per_character = source / static_cast<double>(count_characters(sample));
  // Rare words take more tokens than prose does, so this errs on the safe side.
  const double target_per_character = count(target_sample) / static_cast<double>(count_characters(target_sample));
  const double expansion = options.length_ratio.value_or(1.3) * target_per_character / source_per_character;
  return {source / estimate_tokens(sample), source_per_character, std::max(1.0, expansion), count(instructions)};
}

}  // namespace

double Budget::source_tokens(std::string_view paragraph) const {
  return estimate_tokens(paragraph) * source_scale + 5;
}

Budget measure_budget(const std::vector<Server>& servers, const PipelineOptions& options, const LanguagePair& languages,
                      std::string_view sample, std::string_view instructions) {
  Budget budget{.chunk_tokens = static_cast<size_t>(options.chunk_tokens), .source_scale = 0, .expansion = 0};
  std::map<std::string, TokenRates> rates_by_model;  // by model, however many servers have it
  for (const Server& server : servers) {
    for (const auto& [route, binding] : server.bindings) {
      const std::string model = binding.model->name();
      if (!rates_by_model.contains(model)) {
        rates_by_model.emplace(model, measure_rates(*binding.model, options, languages, sample, instructions));
      }
      const TokenRates& rates = rates_by_model.at(model);
      const double room = static_cast<double>(binding.model->context_tokens()) -
                          static_cast<double>(binding.options.headroom()) - rates.instructions;
      const double briefing = std::min(room / 4, k_largest_briefing);
      // The largest request is a correction: the source, the translation, notes of half its size, and a rewrite.
      const double rewrite = (room - briefing) / (1 + 2.5 * rates.expansion);
      // Few chunks are corrected whole, so a review sets their size, unless its whole allowance has to fit too.
      const bool is_sized_for_review = !options.is_serial() && binding.model->is_of_known_kind();
      const double chunk = is_sized_for_review ? (room - briefing) / (1 + 1.6 * rates.expansion) : rewrite;
      if (rewrite < k_smallest_chunk) {
        throw ServerError(
            "the context of {} tokens at {} is too small for the {} stage{}. Start the server with a larger one",
            binding.model->context_tokens(), server.name, k_stages[route.stage],
            binding.options.will_think() ? fmt::format(", as thinking takes {}", binding.options.headroom()) : "");
      }
      const double summary = briefing / k_summaries_in_a_briefing / rates.source_per_character;
      budget.chunk_tokens = std::min(budget.chunk_tokens, static_cast<size_t>(chunk));
      budget.rewrite_tokens = std::min(budget.rewrite_tokens, static_cast<size_t>(rewrite));
      budget.summary_characters = std::clamp<size_t>(static_cast<size_t>(summary), 40, budget.summary_characters);
      budget.source_scale = std::max(budget.source_scale, rates.source_scale);
      budget.expansion = std::max(budget.expansion, rates.expansion);
    }
  }
  const double estimated_per_character = estimate_tokens(sample) / static_cast<double>(count_characters(sample));
  budget.chunk_characters =
      static_cast<size_t>(static_cast<double>(budget.chunk_tokens) / (estimated_per_character * budget.source_scale));
  return budget;
}

}  // namespace tomeglot
