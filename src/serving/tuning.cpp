#include "serving/tuning.hpp"

#include <algorithm>

#include "pipeline/estimate.hpp"
#include "pipeline/rehearsal.hpp"
#include "rig/plan/option_table.hpp"
#include "rig/tune/trial_runs.hpp"
#include "serving/rig_setup.hpp"
#include "settings/profiles.hpp"
#include "util/hash.hpp"

namespace tomeglot {
namespace {

/// How far past the planner's estimate a trial may go. Only a GPU that nothing else needs can be filled.
Bytes slack_of(const PlannedServer& server, const Rig& rig) {
  const auto is_needed = [&](const Gpu& gpu) {
    const auto uses_it = [&](const PlannedServer& other) { return other.uses(gpu); };
    return gpu.drives_display || (!rig.plan.take_turns && std::ranges::count_if(rig.plan.servers, uses_it) > 1);
  };
  return rig.profile.desktop_mib.value_or(0) > 0 || std::ranges::any_of(server.options.gpus, is_needed) ? 0
                                                                                                        : k_gibibyte;
}

/// Runs count again only while all else that bears on their speed is the same.
fs::path journal_file(const PlannedServer& server, const ServerBuild& build, const std::vector<ChatRequest>& requests,
                      const RigSettings& settings) {
  const ServerOptions& options = server.options;
  std::vector<std::string> plain;
  for (const OptionRow& row : option_table()) {
    if (row.is_plain()) {
      plain.push_back(option_text(row.planned(options).value_or(int64_t{0})));
    }
  }
  std::string facts =
      fmt::format("{} {} {} {} {} {}", options.unified_cache, options.context, options.gpu_layers, join(plain, " "),
                  k_load_modes[options.load_mode], join(options.extra_arguments, " "));
  facts += machine_facts({build.program, options.model, options.mtp_model}, options.gpus);
  for (const ChatRequest& request : requests) {
    facts += fmt::format("{} {} {}", request.system, request.user, request.options.sampling.temperature);
  }
  return settings.data_folder / "tuning" / to_path(fmt::format("{}-{:016x}.txt", server.name(), stable_hash(facts)));
}

std::vector<TunedServer::Candidate> list_candidates(const RunJournal& journal, const TrialRuns& trials,
                                                    const Workload& workload) {
  std::vector<TunedServer::Candidate> candidates;
  for (const auto& [settings, runs] : journal.runs()) {
    if (!trials.failures().contains(settings)) {
      const Timing total = total_of(runs);
      candidates.push_back({settings, runs.size(), total,
                            1 / workload.seconds_per_token(total.prefill(), total.decode(), slots_in(settings))});
    }
  }
  std::ranges::sort(candidates, std::greater(), &TunedServer::Candidate::speed);
  for (const auto& [settings, cause] : trials.failures()) {
    candidates.push_back({.settings = settings, .failure = cause});
  }
  return candidates;
}

class RigTuner {
 public:
  RigTuner(const TuneJob& job, const Settings& settings, Observer& observer)
      : m_job(job),
        m_settings(settings),
        m_observer(observer),
        m_source(read_source(job.book, settings.encoding)),
        m_languages(languages_of(m_source, settings)),
        m_prompts(settings.prompts) {
    check_chapters(m_source, settings.pipeline.chapters);
  }

  TunedServer tune_server(const PlannedServer& server, const Rig& rig, Seconds budget) const {
    const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(budget);
    const std::vector<Assignment> assignments = assignments_of(server, m_settings);
    const std::vector<ChatRequest> requests = requests_for(server, assignments);
    const fs::path file = journal_file(server, rig.build, requests, m_settings.rig);
    if (m_job.fresh) {
      fs::remove(file);
    }
    RunJournal journal(file);
    m_observer.notice(fmt::format("Tuning the {} on {} of the book{}", server.name(),
                                  count_of(requests.size(), "passage"),
                                  journal.runs().empty() ? "" : ", going on from the runs of last time"));
    TrialRuns trials(launch_context_of(server, rig, m_settings), requests, journal, deadline,
                     [this](const std::string& message) { m_observer.notice(message); });

    Experiment experiment{
        .runs = [&](const ServerOptions& options, size_t count) { return trials.get(options, count); }};
    experiment.alternatives = [&](const Tunable& tunable, const ServerOptions& now) {
      std::vector<ServerOptions> alternatives;
      for (const ServerOptions& alternative : tunable.alternatives(now, server, rig.build)) {
        if (auto fitting = fitted(alternative, server, rig.build, slack_of(server, rig))) {
          alternatives.push_back(std::move(*fitting));
        }
      }
      return alternatives;
    };
    for (const Assignment& assignment : assignments) {
      const StageRow::Cost cost = cost_of(assignment.route, m_settings.pipeline);
      experiment.workload.reads += cost.reads;
      experiment.workload.writes += cost.writes;
    }
    Tuning tuning = tune(server.options, experiment);
    if (journal.runs().empty()) {
      throw Error("the time ran out before the {} had made one warm run. Give it more with --minutes", server.name());
    }
    return {server.name(), tuned_settings(server.options), std::move(tuning),
            list_candidates(journal, trials, experiment.workload)};
  }

 private:
  std::vector<ChatRequest> requests_for(const PlannedServer& server, const std::vector<Assignment>& assignments) const {
    const PipelineOptions& options = m_settings.pipeline;
    const Route route = server.roles == ServedRoles::proofreader ? Route{Stage::summary, Role::proofreader}
                                                                 : Route{Stage::draft, Role::translator};
    const auto same = std::ranges::find(assignments, route, &Assignment::route);
    // With room for a tokenizer that takes one token a letter.
    const Budget budget{.chunk_tokens =
                            static_cast<size_t>(std::min(options.chunk_tokens, server.options.context / 8))};
    const Glossary no_glossary({}, m_languages.source);
    return rehearse(m_source.book(), {options, m_languages, no_glossary, m_prompts, budget}, route,
                    (same == assignments.end() ? assignments.front() : *same).options);
  }

  const TuneJob& m_job;
  const Settings& m_settings;
  Observer& m_observer;
  Source m_source;
  LanguagePair m_languages;
  Prompts m_prompts;
};

}  // namespace

TuneReport tune_rig(const TuneJob& job, const Settings& settings, Observer& observer) {
  if (names_a_server(settings)) {
    throw InputError("tuning has to restart the servers, so it cannot use a URL. Run it on their machine, without one");
  }
  if (settings.pipeline.mode == Mode::draft || !settings.pipeline.switched_off.empty()) {
    throw InputError("a profile is tuned for every stage. Run this without 'mode = draft', and with no stage off");
  }
  const RigTuner tuner(job, settings, observer);
  TuneReport report{.profile = job.profile.empty() ? settings.rig.profiles_folder / "tuned.toml" : job.profile};
  if (job.profile.empty()) {
    fs::create_directories(settings.rig.profiles_folder);
  } else if (extension_of(job.profile) != ".toml") {
    throw InputError("{}: a profile's name has to end in .toml", path_text(job.profile));
  }
  require_writable(report.profile);

  Rig rig = for_own_use(prepare_rig(settings.rig, observer));
  std::vector<PlannedServer>& servers = rig.plan.servers;
  const auto end = Clock::now() + job.budget;
  const size_t count = rig.plan.originals().size();  // their copies get the same settings
  for (size_t index = 0; index < count; ++index) {
    const Seconds share = (end - Clock::now()) / (count - index);
    report.servers.push_back(tuner.tune_server(servers[index], rig, share));
    servers[index].options = report.servers.back().tuning.best;
  }
  Profile profile = profile_of(rig);
  profile.description = "Measured on this machine by 'rig tune'";
  save_profile(profile, report.profile);
  return report;
}

}  // namespace tomeglot
