#include "audition/audition.hpp"

#include <algorithm>

#include "audition/excerpts.hpp"
#include "audition/good_text.hpp"
#include "book/sampling.hpp"
#include "glossary/files.hpp"
#include "glossary/merge.hpp"
#include "glossary/scan.hpp"
#include "pipeline/prompting/requests.hpp"
#include "serving/rig_setup.hpp"
#include "serving/server_pool.hpp"

namespace tomeglot {
namespace {

// A run's chunks are four times as long, but a slow model would finish too few of those.
constexpr size_t k_excerpt_tokens = 600;
constexpr size_t k_enough_faults = 200;         // for a margin of 7% either way
constexpr size_t k_paragraphs_for_a_fault = 3;  // its own, a good one, and one to spare for a flawed draft
constexpr double k_share_for_drafting = 0.6;

PipelineOptions options_for_trials(const Settings& settings, const LanguagePair& languages, const Prompts& prompts) {
  PipelineOptions options = settings.pipeline;
  options.switched_off.insert(Stage::summary);
  options.has_second_model = false;
  options.length_ratio = options.length_ratio ? options.length_ratio : languages.usual_length_ratio();
  options.proofread_in_review &= prompts.lets_review_proofread();
  return options;
}

/// The user's names, and the scan's for their genders. No model is asked for names, as it would be favoured.
Glossary glossary_for_trials(const Settings& settings, const LanguagePair& languages, const NameScan& scan) {
  GlossaryState state;
  if (!settings.glossary.empty()) {
    state.entries = read_glossary(settings.glossary, {languages.source.tag, languages.target.tag});
  }
  propose(state, transformed(scan.candidates, &Candidate::entry));
  return {std::move(state.entries), languages.source};
}

Backstory narrators_in(const NameScan& scan) {
  return {.facts = transformed(scan.narrators, [](const NarratorHint& hint) {
            return StoryFact{.who = hint.name,
                             .trait = Trait::narrator,
                             .value = std::string(hint.gender == Gender::unknown ? "" : k_genders[hint.gender]),
                             .since = {.chapter = hint.chapter}};
          })};
}

/// Two servers may call their models the same.
void tell_namesakes_apart(std::vector<Performance>& models) {
  const std::vector<std::string> names = transformed(models, &Performance::name);
  for (Performance& model : models) {
    if (std::ranges::count(names, model.name) > 1) {
      model.name += fmt::format(" ({})", model.place);
    }
  }
}

class Audition {
 public:
  Audition(const Source& source, const Settings& settings, std::span<const Contender> contenders,
           const AuditionTerms& terms, Observer& observer)
      : m_book(source.book()),
        m_contenders(contenders),
        m_terms(terms),
        m_observer(observer),
        m_result{.languages = languages_of(source, settings), .has_reference = !terms.reference.empty()},
        m_prompts(settings.prompts),
        m_options(options_for_trials(settings, m_result.languages, m_prompts)),
        m_reference(terms.reference.empty() ? TextsByUnit{} : read_reference(terms.reference, m_book)),
        m_scan(scan_names(m_book, m_result.languages.source)),
        m_glossary(glossary_for_trials(settings, m_result.languages, m_scan)),
        m_backstory(narrators_in(m_scan)),
        m_recorder(m_store, settings.log),
        m_spent(contenders.size()) {
    const auto tokens = settings.given.contains("chunk_tokens") ? m_options.chunk_tokens : k_excerpt_tokens;
    m_result.excerpts = pick_excerpts(m_book, m_options, tokens, terms.seed);
    if (m_result.excerpts.empty()) {
      throw InputError("{}: it has no paragraph to try a model on, of a line or more and at most {} tokens{}",
                       path_text(source.path), tokens, m_options.chapters.ranges.empty() ? "" : ", in these chapters");
    }
    std::ranges::copy_if(k_auditioned_stages, std::back_inserter(m_result.stages),
                         [&](Stage stage) { return m_options.runs(stage); });
    m_result.book_tokens = sum_of(m_book.units, [&](const Unit& unit) {
      return unit.skipped.empty() && m_options.chapters.contains(unit.chapter) ? Budget().source_tokens(unit.text) : 0;
    });
    m_result.models = transformed(contenders, [](const Contender& each) { return Performance{each.name, each.place}; });
  }

  AuditionResult hold() {
    // A reference can be refused before any model is loaded.
    std::vector<TrialPassage> passages;
    const bool plants_in_reference = has_readings() && m_result.has_reference;
    if (plants_in_reference) {
      passages = plant_in(m_reference);
    }
    if (plants_in_reference && passages.empty()) {
      throw InputError("{}: too little of it is a translation into {} to plant faults in", path_text(m_terms.reference),
                       m_result.languages.target.name);
    }
    for (size_t index = 0; index < m_contenders.size() && m_options.runs(Stage::draft); ++index) {
      with_model(index, [&](const TrialBench& bench) { draft(index, bench); });
    }
    if (m_result.has_reference) {
      score_drafts(m_result.models, m_reference, m_book);
    } else if (has_readings()) {
      TextsByUnit drafts;
      std::tie(drafts, m_result.good_text_authors) = best_drafts(m_result.models, m_book);
      passages = plant_in(drafts);
    }
    // The model that drafted last is still loaded.
    const size_t first = m_loaded.value_or(0);
    for (size_t turn = 0; turn < m_contenders.size() && !passages.empty(); ++turn) {
      const size_t index = (first + turn) % m_contenders.size();
      with_model(index, [&](const TrialBench& bench) { read(index, bench, passages); });
    }
    const auto was_tried = [](const Performance& model) { return model.draft || !model.readings.empty(); };
    if (m_first_error && std::ranges::none_of(m_result.models, was_tried)) {
      std::rethrow_exception(m_first_error);
    }
    tell_namesakes_apart(m_result.models);
    return m_result;
  }

 private:
  bool has_readings() const { return m_options.runs(Stage::review) || m_options.runs(Stage::proofread); }
  size_t most_faults() const { return m_terms.faults.value_or(k_enough_faults); }

  std::vector<Chunk> excerpts_for(size_t faults) const {
    return first_excerpts(m_book, m_result.excerpts, faults * k_paragraphs_for_a_fault);
  }

  std::vector<TrialPassage> plant_in(const TextsByUnit& texts) {
    const LanguagePair& languages = m_result.languages;
    std::vector<TrialPassage> passages =
        plant_faults(good_passages(excerpts_for(std::max(most_faults(), k_enough_faults)), texts, m_book, languages),
                     {m_options, languages, m_glossary, most_faults(), m_terms.seed});
    for (const TrialPassage& passage : passages) {
      m_result.planted += std::ranges::count_if(passage, [](const auto& each) { return each.fault.has_value(); });
    }
    std::ranges::copy_if(k_fault_kinds.values(), std::back_inserter(m_result.left_out), [&](FaultKind kind) {
      return m_options.runs(stage_for(kind)) && !can_plant(kind, languages.target);
    });
    return passages;
  }

  /// A share of what is left of the model's own part of the time.
  std::optional<Seconds> time_for(size_t index, double share) const {
    if (!m_terms.time) {
      return std::nullopt;
    }
    return (*m_terms.time / m_contenders.size() - m_spent[index]) * share;
  }

  template <typename Trial>
  auto timed(size_t index, Stage stage, Trial trial) {
    Performance& model = m_result.models[index];
    m_observer.notice(fmt::format("Trying {} at the {} stage", model.name, k_stages[stage]));
    const auto start = Clock::now();
    auto outcome = trial();
    m_spent[index] += Clock::now() - start;
    model.error = outcome.tally.outage;
    return outcome;
  }

  void draft(size_t index, const TrialBench& bench) {
    const auto limit = time_for(index, has_readings() ? k_share_for_drafting : 1);
    m_result.models[index].draft =
        timed(index, Stage::draft, [&] { return try_drafting(bench, excerpts_for(most_faults()), limit); });
  }

  void read(size_t index, const TrialBench& bench, std::span<const TrialPassage> passages) {
    Performance& model = m_result.models[index];
    for (const Stage stage : {Stage::review, Stage::proofread}) {
      if (m_options.runs(stage) && model.reading_for(stage) == nullptr && model.error.empty()) {
        const bool has_next =
            stage == Stage::review && m_options.runs(Stage::proofread) && !m_options.review_proofreads();
        const auto limit = time_for(index, has_next ? 0.5 : 1);
        model.readings.push_back(timed(index, stage, [&] { return try_reading(bench, stage, passages, limit); }));
      }
    }
  }

  Budget budget_on(const std::vector<Server>& servers) const {
    const auto sources = transformed(m_book.units, [](const Unit& unit) { return std::string_view(unit.text); });
    return measure_budget(servers, m_options, m_result.languages, sample_of(sources),
                          longest_instructions(m_prompts, m_options, m_result.languages.target));
  }

  /// Stops the model before, starts or reaches this one, and gives it a trial. One that has failed is left alone.
  void with_model(size_t index, const std::function<void(const TrialBench&)>& trial) {
    Performance& model = m_result.models[index];
    if (Cancellation().cancelled() && model.error.empty()) {
      model.error = k_interrupted;
    }
    if (!model.error.empty()) {
      return;
    }
    try {
      if (std::exchange(m_loaded, index) != index) {
        m_pool.emplace(m_contenders[index].settings, m_observer);
      }
      const std::vector<Server>& servers = m_pool->get();
      if (model.name == model.place && names_a_server(m_contenders[index].settings)) {
        model.name = servers.front().bindings.begin()->second.model->name();
      }
      const BookSetup setup{m_options, m_result.languages, m_glossary, m_prompts, budget_on(servers)};
      trial({setup, m_backstory, static_cast<int>(m_book.chapters.size()), servers, m_recorder, m_observer});
    } catch (const Interrupted&) {
      model.error = k_interrupted;
    } catch (const Error& error) {
      m_first_error = m_first_error ? m_first_error : std::current_exception();
      model.error = error.what();
    }
    if (!model.error.empty() && model.error != k_interrupted && m_contenders.size() > 1) {
      m_observer.notice(fmt::format("Going on without {}: {}", model.name, model.error));
    }
  }

  const Book& m_book;
  std::span<const Contender> m_contenders;
  const AuditionTerms& m_terms;
  Observer& m_observer;
  AuditionResult m_result;
  Prompts m_prompts;
  PipelineOptions m_options;
  TextsByUnit m_reference;
  NameScan m_scan;
  Glossary m_glossary;
  Backstory m_backstory;
  Store m_store;  ///< in memory, for the recorder
  Recorder m_recorder;
  std::vector<Seconds> m_spent;
  std::optional<size_t> m_loaded;
  std::optional<ServerPool> m_pool;
  std::exception_ptr m_first_error;
};

}  // namespace

const ReadingTrial* Performance::reading_for(Stage stage) const {
  const auto trial = std::ranges::find_if(readings, [&](const ReadingTrial& each) { return each.covers(stage); });
  return trial != readings.end() ? &*trial : nullptr;
}

AuditionResult hold_audition(const Source& source, const Settings& settings, std::span<const Contender> contenders,
                             const AuditionTerms& terms, Observer& observer) {
  return Audition(source, settings, contenders, terms, observer).hold();
}

}  // namespace tomeglot
