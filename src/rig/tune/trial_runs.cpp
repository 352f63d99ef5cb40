#include "rig/tune/trial_runs.hpp"

#include <sstream>
#include <utility>

#include "rig/tune/tunables.hpp"
#include "rig/tune/tuner.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_trial_tokens = 256;

}  // namespace

RunJournal::RunJournal(fs::path file) : m_file(std::move(file)) {
  fs::create_directories(m_file.parent_path());
  const std::string text = fs::exists(m_file) ? read_file(m_file, 64 * k_mebibyte) : "";
  for (const std::string_view line : split_lines(text)) {
    const std::vector<std::string_view> fields = split(line, '|');
    std::istringstream figures(fields.size() == 3 ? std::string(fields[1]) : "");
    size_t number = 0;
    Timing run;
    figures >> number >> run.read >> run.read_seconds >> run.written >> run.write_seconds >> run.drafted >>
        run.accepted;
    if (const std::string settings(trim(fields[0])); figures && number == count(settings)) {
      m_runs[settings].push_back(run);
    }
  }
}

void RunJournal::add(const std::string& settings, const Timing& run) {
  append_to_file(m_file, fmt::format("\n{} | {} {} {} {} {} {} {} |", settings, count(settings), run.read,
                                     run.read_seconds, run.written, run.write_seconds, run.drafted, run.accepted));
  m_runs[settings].push_back(run);
}

TrialRuns::TrialRuns(LaunchContext context, std::vector<ChatRequest> requests, RunJournal& journal,
                     Clock::time_point deadline, Notice notice)
    : m_context(std::move(context)),
      m_requests(std::move(requests)),
      m_journal(journal),
      m_deadline(deadline),
      m_notice(std::move(notice)) {}

std::vector<Timing> TrialRuns::get(const ServerOptions& options, size_t count) {
  const std::string settings = tuned_settings(options);
  if (m_journal.count(settings) < count && !m_failures.contains(settings)) {
    const auto done = extend(options, count);
    m_cancellation.throw_if_cancelled();
    if (done) {
      const std::vector<Timing>& runs = m_journal.runs().at(settings);
      const Timing sum = total_of(runs);
      m_notice(fmt::format("{}: prefill {:.0f}, decode {:.1f} tokens a second in {} runs", settings, sum.prefill(),
                           sum.decode(), runs.size()));
    } else {
      m_notice(fmt::format("{}: llama-server {}", settings, done.error()));
      m_failures[settings] = done.error();
    }
  }
  if (m_failures.contains(settings)) {
    return {};
  }
  std::vector<Timing> runs = m_journal.runs().at(settings);
  runs.resize(count);
  return runs;
}

tl::expected<void, std::string> TrialRuns::extend(const ServerOptions& options, size_t count) {
  const std::string settings = tuned_settings(options);
  if (std::exchange(m_served, settings) != settings) {
    check_time();
    // The first run pages the experts in, and is not counted.
    const auto cold = m_server.emplace(options, m_context).start(m_cancellation).and_then([&] {
      return run(options, m_requests.size() - 1);
    });
    if (!cold) {
      return tl::unexpected(cold.error());
    }
  }
  for (size_t number = m_journal.count(settings); number < count; ++number) {
    const auto timing = run(options, number);
    if (!timing) {
      return tl::unexpected(timing.error());
    }
    m_journal.add(settings, *timing);
  }
  return {};
}

tl::expected<Timing, std::string> TrialRuns::run(const ServerOptions& options, size_t number) {
  check_time();
  const Meter meter(endpoint_of(options), m_context.patience, m_cancellation);
  const auto explain = [&](const Failure& cause) { return m_server->explain(cause); };
  if (options.slots == 1) {
    return request_for(meter, number).and_then(std::bind_front(&Meter::time, &meter)).map_error(explain);
  }
  // Only the first slot gets a new passage, so the others need not read theirs again.
  std::vector<TimedRequest> requests;
  for (int64_t slot = 0; slot < options.slots; ++slot) {
    auto request = request_for(meter, slot == 0 ? number : m_requests.size() * slot / options.slots);
    if (!request) {
      return tl::unexpected(explain(request.error()));
    }
    request->reply_tokens = k_trial_tokens / 2;
    request->may_stop = false;  // that would leave the batch smaller
    request->use_cache = true;
    requests.push_back(std::move(*request));
  }
  return meter.time_together(std::move(requests)).map_error(explain);
}

Attempt<TimedRequest> TrialRuns::request_for(const Meter& meter, size_t number) {
  const size_t passage = number % m_requests.size();
  const ChatRequest& request = m_requests[passage];
  const auto prompt = m_prompts.contains(passage)
                          ? m_prompts[passage]
                          : meter.render(request.system, request.user).and_then([&](const std::string& text) {
                              return meter.tokenize(text, true);
                            });
  return prompt.map([&](const Tokens& tokens) {
    m_prompts[passage] = tokens;
    // Past its own end a model repeats itself, which any draft predicts.
    return TimedRequest{.prompt = tokens,
                        .reply_tokens = k_trial_tokens,
                        .may_stop = true,
                        .use_cache = false,
                        .seed = static_cast<uint32_t>(number + 1),
                        .sampling = request.options.sampling};
  });
}

void TrialRuns::check_time() const {
  if (Clock::now() > m_deadline) {
    throw OutOfTime();
  }
}

std::optional<ServerOptions> fitted(ServerOptions options, const PlannedServer& server, const ServerBuild& build,
                                    Bytes slack) {
  for (; options.n_cpu_moe <= server.model.main.expert_layers(); ++options.n_cpu_moe) {
    // What the plan itself takes is known to be allowed, even if it is more than the room.
    const MemoryBudget memory = predict_memory(server.model, options, build);
    bool fits = true;
    for (size_t gpu = 0; gpu < memory.gpus.size(); ++gpu) {
      fits = fits && memory.gpus[gpu].total() <= std::max(server.room[gpu] + slack, server.memory.gpus[gpu].total());
    }
    if (fits) {
      return options;
    }
  }
  return std::nullopt;
}

}  // namespace tomeglot
