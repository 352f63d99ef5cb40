#include "pipeline/prompting/requests.hpp"

#include <algorithm>

#include "checks/finding_kinds.hpp"
#include "pipeline/replies/prose.hpp"
#include "text/repetition.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string format_file(const PipelineOptions& options) {
  return options.json_mode ? "format.json.txt" : "format.lines.txt";
}

/// The sentences that the settings for names stand for.
std::string naming_rules(const Prompts& prompts, const PipelineOptions& options, const PromptValues& values) {
  std::vector<std::string> rules;
  if (options.honorifics != Honorifics::automatic) {
    rules.push_back(prompts.fill(fmt::format("honorifics.{}.txt", k_honorific_styles[options.honorifics]), values));
  }
  if (options.name_order != NameOrder::automatic) {
    rules.push_back(prompts.fill(fmt::format("name-order.{}.txt", k_name_orders[options.name_order]), values));
  }
  return join(rules, " ");
}

/// The same sampling would fail the same way. The penalty stays mild: a strong one corrupts the words that a text
/// has to repeat.
Sampling loosened(Sampling sampling, int tries) {
  if (tries > 0) {
    sampling.temperature = std::max(sampling.temperature + 0.05, std::min(sampling.temperature + 0.2 * tries, 0.8));
    sampling.repeat_penalty = std::max(sampling.repeat_penalty, 1.05);
  }
  return sampling;
}

}  // namespace

ChatRequest make_request(const BookSetup& setup, Stage stage, Question question, const RequestOptions& request_options,
                         int tries, int round) {
  PromptValues lasting{{"source_language", setup.languages.source.name},
                       {"target_language", setup.languages.target.name},
                       {"style", setup.options.style},
                       {"brief", setup.options.brief}};
  lasting["guide"] = setup.prompts.style_guide(setup.languages.target);
  lasting["format"] = setup.prompts.fill(format_file(setup.options), lasting);
  lasting["naming"] = naming_rules(setup.prompts, setup.options, lasting);
  question.values.insert(lasting.begin(), lasting.end());

  ChatRequest request{.stage = std::string(k_stages[stage]),
                      .system = setup.prompts.fill(question.prompt + ".system.txt", lasting),
                      .user = setup.prompts.fill(question.prompt + ".user.txt", question.values),
                      .schema = std::move(question.schema),
                      .grammar = std::move(question.grammar),
                      .reply_tokens = static_cast<size_t>(question.reply_tokens * (1 + 0.5 * tries)),
                      .options = request_options};
  request.options.sampling = loosened(request_options.sampling, tries);
  request.seed =
      static_cast<uint32_t>(stable_hash(fmt::format("{} {}", round, tries), stable_hash(request.user)) >> 33U);
  return request;
}

ChatRequest compose_request(const StageContext& context, const RequestOptions& request_options) {
  const Job& job = context.job();
  ChatRequest request = make_request(context.setup(), job.route.stage, job.task->ask(context), request_options,
                                     job.tries, context.chunk().round);
  // A list of notes may say the same thing a few times over before its schema ends it, and that does no harm.
  const size_t allowed = allowed_repetition(join(context.collect(&Segment::source), "\n"), context.length_ratio());
  const size_t limit = request.grammar.empty() ? allowed + 1000 : allowed;
  request.is_looping = [limit](std::string_view text) { return ends_in_repetition(text, limit); };
  if (request.schema.empty()) {  // JSON that breaks off is no JSON
    request.breaks_off = test_for_breaking_off(context);
  }
  return request;
}

void take_answer(StageContext& context, const Attempt<std::string>& answer) {
  context.job().task->take(context, answer);
  context.work().settle(context.job().chunk);
}

std::string longest_instructions(const Prompts& prompts, const PipelineOptions& options, const Language& target) {
  std::string longest;
  for (const auto& [name, text] : prompts.files()) {
    if (name.ends_with(".system.txt") && !name.starts_with("glossary.")) {
      const std::string whole = replace_all(text, "{{format}}", prompts.files().at(format_file(options))) +
                                options.style + options.brief + prompts.style_guide(target) +
                                naming_rules(prompts, options, {}) +
                                prompts.files().at(replace_all(name, ".system.", ".user."));
      longest = whole.size() > longest.size() ? whole : longest;
    }
  }
  return longest;
}

}  // namespace tomeglot
