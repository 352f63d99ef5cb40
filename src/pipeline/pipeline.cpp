#include "pipeline/pipeline.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "pipeline/chunker.hpp"
#include "pipeline/requests.hpp"
#include "pipeline/runner.hpp"
#include "text/unicode.hpp"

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

void Pipeline::run(Store& store, Observer& observer) const {
  const std::vector<StoredUnit> units = store.units();
  if (!has_work(store, units, options)) {
    return;
  }
  std::vector<std::string_view> sources(units.size());
  std::ranges::transform(units, sources.begin(), &StoredUnit::source);

  const std::vector<Server> servers = get_servers();
  const Budget budget =
      measure_budget(servers, options, languages, sample_of(sources), longest_instructions(prompts, options));
  if (received_signal() != 0) {
    throw Interrupted();  // a tokenizer may not have been asked, and the plan must not rest on that
  }
  plan(store, units, budget);

  PipelineOptions served = options;
  served.has_second_model =
      std::ranges::any_of(servers, [](const Server& server) { return server.seats.contains(k_fallback); });
  Board board(store.chunks(), store.book_summaries(), served);
  Recorder recorder(store, log);
  run_board({served, languages, glossary, prompts, budget}, board, servers, recorder, observer, on_stall);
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
