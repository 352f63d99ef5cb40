#include "pipeline/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "book/sampling.hpp"
#include "pipeline/failures.hpp"
#include "pipeline/prompting/requests.hpp"
#include "pipeline/scheduling/book_work.hpp"
#include "pipeline/scheduling/chunker.hpp"
#include "pipeline/scheduling/name_work.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool has_work(std::vector<Chunk> chunks, const Store& store, const PipelineOptions& options) {
  const Budget any_size{.chunk_tokens = static_cast<size_t>(options.chunk_tokens)};
  std::ranges::move(plan_chunks(store.units(), chunks, any_size, options), std::back_inserter(chunks));
  const WorkState work(std::move(chunks), store.book_summaries(), options);
  // Only a planned run knows of earlier volumes, whose summary may be the one that failed.
  return Scheduler(work, any_size).has_work() ||
         (options.runs(Stage::summary) && work.size() > 0 && work.tally(0).retries_summary);
}

/// Chunks are stored, so that a resumed run sends the same ones.
void plan(Store& store, const std::vector<StoredUnit>& units, const Budget& budget, const PipelineOptions& options) {
  store.transaction([&] {
    if (const std::string size = std::to_string(budget.chunk_tokens); store.property(Property::chunk_tokens) != size) {
      store.forget_undrafted_chapters();
      store.set_property(Property::chunk_tokens, size);
    }
    for (Chunk& chunk : plan_chunks(units, store.chunks(), budget, options)) {
      store.save_chunk(chunk);
    }
  });
}

/// A book that is cut into chunks for some servers, with all that its stages work on.
class BookRun {
 public:
  BookRun(const Pipeline& pipeline, Store& store, const Glossary& glossary, const std::vector<Server>& servers)
      : m_servers(servers),
        m_backstory(pipeline.get_backstory()),
        m_options(as_served(pipeline.options, pipeline.prompts)),
        m_setup{m_options, pipeline.languages, glossary, pipeline.prompts, cut_into_chunks(pipeline, store)},
        m_work(store.chunks(), store.book_summaries(), m_options),
        m_memory(m_backstory, m_work, glossary, pipeline.languages.source),
        m_recorder(store, pipeline.log) {}

  template <typename Kind>
  std::unique_ptr<WorkSource> source() {
    return std::make_unique<Kind>(m_setup, m_work, m_memory, m_servers, m_recorder);
  }

 private:
  PipelineOptions as_served(PipelineOptions options, const Prompts& prompts) const {
    options.has_second_model =
        std::ranges::any_of(m_servers, [](const Server& server) { return server.bindings.contains(k_fallback); });
    options.has_prequel = !m_backstory.memory.episodes.empty();
    options.proofread_in_review &= prompts.lets_review_proofread();
    return options;
  }

  Budget cut_into_chunks(const Pipeline& pipeline, Store& store) const {
    const std::vector<StoredUnit> units = store.units();
    const auto sources = transformed(units, [](const StoredUnit& unit) { return std::string_view(unit.source); });
    const Budget budget =
        measure_budget(m_servers, pipeline.options, pipeline.languages, sample_of(sources),
                       longest_instructions(pipeline.prompts, pipeline.options, pipeline.languages.target));
    Cancellation().throw_if_cancelled();  // a tokenizer may not have been asked, and the plan must not rest on that
    plan(store, units, budget, m_options);
    return budget;
  }

  const std::vector<Server>& m_servers;
  Backstory m_backstory;
  PipelineOptions m_options;
  BookSetup m_setup;
  WorkState m_work;
  StoryMemory m_memory;
  Recorder m_recorder;
};

/// Whether the glossary stage would leave a server idle that could be reading.
bool has_spare_reader(const std::vector<Server>& servers) {
  return std::ranges::any_of(servers, [](const Server& server) {
    return server.bindings.contains(SummaryWork::k_route) && (!server.bindings.contains(k_naming) || server.slots > 1);
  });
}

/// Tells of each role whose last request went to a model that it no longer has.
void tell_of_other_models(const Store& store, const std::vector<Server>& servers, Observer& observer) {
  std::map<std::string, std::string, std::less<>> last_by_role;
  for (const RequestRecord& request : store.latest_requests()) {
    last_by_role[request.role] = request.model;
  }
  std::map<Role, std::set<std::string>> present;
  for (const Server& server : servers) {
    for (const auto& [route, binding] : server.bindings) {
      present[route.role].insert(binding.model->name());
    }
  }
  for (const auto& [role, models] : present) {
    if (const auto last = look_up(last_by_role, k_roles[role]); last && !models.contains(*last)) {
      observer.notice(fmt::format(
          "The {}'s model has changed from {} to {} since the last run. Each revision records which wrote it",
          k_roles[role], *last, join(std::vector(models.begin(), models.end()), " and ")));
    }
  }
}

Dispatcher& dispatcher_for(const Pipeline& pipeline, const Store& store) {
  Dispatcher& dispatcher = pipeline.get_dispatcher();
  if (!std::exchange(pipeline.has_compared_models, true)) {
    tell_of_other_models(store, dispatcher.servers(), pipeline.observer);
  }
  return dispatcher;
}

}  // namespace

std::map<std::string, NameVerdict> Pipeline::judge_names(Store& store, std::span<const Candidate> candidates,
                                                         const Glossary& settled) const {
  std::map<std::string, NameVerdict> verdicts = store.verdicts();
  for (const Candidate& candidate : candidates) {
    NameOutcome& outcome = verdicts[candidate.entry.source].outcome;
    outcome = outcome == NameOutcome::failed ? NameOutcome::open : outcome;
  }
  const auto count = [&](NameOutcome outcome) {
    return std::ranges::count(candidates, outcome,
                              [&](const Candidate& each) { return verdicts[each.entry.source].outcome; });
  };
  if (count(NameOutcome::open) == 0) {
    return verdicts;
  }
  Dispatcher& dispatcher = dispatcher_for(*this, store);
  const std::vector<Server>& servers = dispatcher.servers();
  std::optional<BookRun> book;
  if (get_backstory && has_spare_reader(servers)) {
    book.emplace(*this, store, settled, servers);
  }
  const BookSetup setup{options, languages, settled, prompts, {}};
  Recorder recorder(store, log);
  NameWork source(setup, candidates, verdicts, servers, recorder);
  dispatcher.run(source, observer, hooks, book ? book->source<SummaryWork>().get() : nullptr);
  const auto failed = count(NameOutcome::failed);
  observer.notice(fmt::format(
      "Glossary: {} translated, {} weeded out{}", count_of(count(NameOutcome::kept), "name"), count(NameOutcome::junk),
      failed > 0 ? fmt::format(", and {} left for you to translate, as the model failed", failed) : ""));
  return verdicts;
}

void Pipeline::read_ahead(Store& store, const Glossary& glossary) const {
  if (!get_backstory || !options.runs(Stage::summary) || options.is_serial()) {
    return;
  }
  Dispatcher& dispatcher = dispatcher_for(*this, store);
  if (dispatcher.servers().front().in_reading_order) {
    return;
  }
  BookRun book(*this, store, glossary, dispatcher.servers());
  if (const auto reading = book.source<ReadingWork>(); reading->has_work()) {
    observer.notice("Reading the book for its names, before the first draft");
    dispatcher.run(*reading, observer, hooks);
  }
}

void Pipeline::run(Store& store, const Glossary& glossary) const {
  std::vector<Chunk> chunks = store.chunks();
  reopen_failures(store, chunks, options);
  if (has_work(std::move(chunks), store, options)) {
    Dispatcher& dispatcher = dispatcher_for(*this, store);
    BookRun book(*this, store, glossary, dispatcher.servers());
    dispatcher.run(*book.source<BookWork>(), observer, hooks);
  }
}

}  // namespace tomeglot
