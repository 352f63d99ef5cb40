#include "pipeline/pipeline.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "pipeline/book_agenda.hpp"
#include "pipeline/chunker.hpp"
#include "pipeline/name_agenda.hpp"
#include "pipeline/requests.hpp"
#include "pipeline/runner.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool has_work(const Store& store, const std::vector<StoredUnit>& units, const PipelineOptions& options) {
  const Budget any_size{.chunk_tokens = static_cast<size_t>(options.chunk_tokens)};
  std::vector<Chunk> chunks = store.chunks();
  std::ranges::move(plan_chunks(units, chunks, any_size), std::back_inserter(chunks));
  const Board board(std::move(chunks), {}, options);
  return Scheduler(board, any_size, 1).has_work();
}

/// Chunks are stored, so that a resumed run sends the same ones.
void plan(Store& store, const std::vector<StoredUnit>& units, const Budget& budget) {
  store.transaction([&] {
    if (const std::string size = std::to_string(budget.chunk_tokens); store.fact("chunk_tokens") != size) {
      store.forget_undrafted_chapters();
      store.set_fact("chunk_tokens", size);
    }
    for (Chunk& chunk : plan_chunks(units, store.chunks(), budget)) {
      store.save_chunk(chunk);
    }
  });
}

}  // namespace

std::map<std::string, NameVerdict> Pipeline::judge_names(Store& store, std::span<const Candidate> candidates,
                                                         const Glossary& settled) const {
  std::map<std::string, NameVerdict> verdicts = store.verdicts();
  const auto count = [&](NameOutcome outcome) {
    return std::ranges::count(candidates, outcome,
                              [&](const Candidate& each) { return verdicts[each.entry.source].outcome; });
  };
  if (count(NameOutcome::open) == 0) {
    return verdicts;
  }
  const std::vector<Server>& servers = get_servers();
  const Setting setting{options, languages, settled, prompts, {}};
  Recorder recorder(store, log);
  NameAgenda agenda(setting, candidates, verdicts, servers, recorder);
  run_agenda(agenda, servers, observer, on_stall);
  const auto failed = count(NameOutcome::failed);
  observer.notice(fmt::format(
      "Glossary: {} translated, {} weeded out{}", count_of(count(NameOutcome::kept), "name"), count(NameOutcome::junk),
      failed > 0 ? fmt::format(", and {} left for you to translate, as the model failed", failed) : ""));
  return verdicts;
}

void Pipeline::run(Store& store, const Glossary& glossary, const Backstory& backstory) const {
  const std::vector<StoredUnit> units = store.units();
  if (!has_work(store, units, options)) {
    return;
  }
  std::vector<std::string_view> sources(units.size());
  std::ranges::transform(units, sources.begin(), &StoredUnit::source);

  const std::vector<Server>& servers = get_servers();
  const Budget budget =
      measure_budget(servers, options, languages, sample_of(sources), longest_instructions(prompts, options));
  if (received_signal() != 0) {
    throw Interrupted();  // a tokenizer may not have been asked, and the plan must not rest on that
  }
  plan(store, units, budget);

  PipelineOptions served = options;
  served.has_second_model =
      std::ranges::any_of(servers, [](const Server& server) { return server.seats.contains(k_fallback); });
  served.has_prequel = !backstory.legacy.episodes.empty();
  const Setting setting{served, languages, glossary, prompts, budget};
  Board board(store.chunks(), store.book_summaries(), served);
  StoryMemory memory(backstory, board, glossary, languages.source);
  Recorder recorder(store, log);
  BookAgenda agenda(setting, board, memory, servers, recorder);
  run_agenda(agenda, servers, observer, on_stall);
}

std::string sample_of(const std::vector<std::string_view>& paragraphs) {
  constexpr size_t k_places = 60;
  const size_t step = paragraphs.size() / k_places + 1;
  const size_t longest = 12'000 * step / (paragraphs.size() + 1) + 200;
  std::string sample;
  for (size_t index = 0; index < paragraphs.size(); index += step) {
    sample.append(keep_start(plain_text(paragraphs[index]), longest)).append("\n");
  }
  return sample;
}

}  // namespace tomeglot
