#include "pipeline/pipeline.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "pipeline/book_agenda.hpp"
#include "pipeline/chunker.hpp"
#include "pipeline/name_agenda.hpp"
#include "pipeline/requests.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool has_work(const Store& store, const std::vector<StoredUnit>& units, const PipelineOptions& options) {
  const Budget any_size{.chunk_tokens = static_cast<size_t>(options.chunk_tokens)};
  std::vector<Chunk> chunks = store.chunks();
  std::ranges::move(plan_chunks(units, chunks, any_size), std::back_inserter(chunks));
  const Board board(std::move(chunks), {}, options);
  return Scheduler(board, any_size).has_work();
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

/// A book that is cut into chunks for some servers, with all that its stages work on.
class Workbench {
 public:
  Workbench(const Pipeline& pipeline, Store& store, const Glossary& glossary, const std::vector<Server>& servers)
      : m_servers(servers),
        m_backstory(pipeline.get_backstory()),
        m_options(as_served(pipeline.options)),
        m_setting{m_options, pipeline.languages, glossary, pipeline.prompts, cut_into_chunks(pipeline, store)},
        m_board(store.chunks(), store.book_summaries(), m_options),
        m_memory(m_backstory, m_board, glossary, pipeline.languages.source),
        m_recorder(store, pipeline.log) {}

  template <typename Kind>
  std::unique_ptr<Agenda> agenda() {
    return std::make_unique<Kind>(m_setting, m_board, m_memory, m_servers, m_recorder);
  }

 private:
  PipelineOptions as_served(PipelineOptions options) const {
    options.has_second_model =
        std::ranges::any_of(m_servers, [](const Server& server) { return server.seats.contains(k_fallback); });
    options.has_prequel = !m_backstory.legacy.episodes.empty();
    return options;
  }

  Budget cut_into_chunks(const Pipeline& pipeline, Store& store) const {
    const std::vector<StoredUnit> units = store.units();
    std::vector<std::string_view> sources(units.size());
    std::ranges::transform(units, sources.begin(), &StoredUnit::source);
    const Budget budget = measure_budget(m_servers, pipeline.options, pipeline.languages, sample_of(sources),
                                         longest_instructions(pipeline.prompts, pipeline.options));
    if (received_signal() != 0) {
      throw Interrupted();  // a tokenizer may not have been asked, and the plan must not rest on that
    }
    plan(store, units, budget);
    return budget;
  }

  const std::vector<Server>& m_servers;
  Backstory m_backstory;
  PipelineOptions m_options;
  Setting m_setting;
  Board m_board;
  StoryMemory m_memory;
  Recorder m_recorder;
};

/// Whether the glossary stage would leave a server idle that could be reading.
bool has_spare_reader(const std::vector<Server>& servers) {
  return std::ranges::any_of(servers, [](const Server& server) {
    return server.seats.contains(ReadingAgenda::k_route) && (!server.seats.contains(k_naming) || server.slots > 1);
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
  Crew& crew = get_crew();
  const std::vector<Server>& servers = crew.servers();
  std::optional<Workbench> book;
  if (get_backstory && has_spare_reader(servers)) {
    book.emplace(*this, store, settled, servers);
  }
  const Setting setting{options, languages, settled, prompts, {}};
  Recorder recorder(store, log);
  NameAgenda agenda(setting, candidates, verdicts, servers, recorder);
  crew.run(agenda, observer, patron, book ? book->agenda<ReadingAgenda>().get() : nullptr);
  const auto failed = count(NameOutcome::failed);
  observer.notice(fmt::format(
      "Glossary: {} translated, {} weeded out{}", count_of(count(NameOutcome::kept), "name"), count(NameOutcome::junk),
      failed > 0 ? fmt::format(", and {} left for you to translate, as the model failed", failed) : ""));
  return verdicts;
}

void Pipeline::run(Store& store, const Glossary& glossary) const {
  if (has_work(store, store.units(), options)) {
    Crew& crew = get_crew();
    Workbench book(*this, store, glossary, crew.servers());
    crew.run(*book.agenda<BookAgenda>(), observer, patron);
  }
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
