#include "audition/excerpt_work.hpp"

#include <algorithm>

#include "pipeline/prompting/requests.hpp"

namespace tomeglot {
namespace {

double source_tokens_of(const Chunk& excerpt) {
  return sum_of(excerpt.segments, [](const Segment& segment) { return Budget().source_tokens(segment.source); });
}

}  // namespace

ExcerptWork::Started::Started(const TrialBench& bench, Chunk excerpt)
    : work({std::move(excerpt)}, {}, bench.setup.options),
      memory(bench.backstory, work, bench.setup.glossary, bench.setup.languages.source),
      scheduler(work, bench.setup.budget),
      tokens(source_tokens_of(work.chunk(0))) {}

ExcerptWork::ExcerptWork(const TrialBench& bench, Stage stage, std::vector<Chunk> excerpts, Listener listener)
    : m_bench(bench),
      m_route(bench.setup.options.row(stage)->route()),
      m_excerpts(std::move(excerpts)),
      m_listener(std::move(listener)) {}

RequestTally ExcerptWork::run(std::optional<Seconds> limit) {
  m_start = Clock::now();
  m_limit = limit;
  std::string outage;
  const auto abandon = [&](const std::string& /*server*/, const std::string& cause) {
    if (!m_is_abandoned.exchange(true)) {
      outage = "it stopped answering: " + cause;
    }
  };
  try {
    // The end of the dispatcher breaks off what is still out, and waits for its threads.
    Dispatcher(m_bench.servers, m_bench.observer).run(*this, m_bench.observer, {.on_stall = abandon});
  } catch (const ServerError& error) {
    outage = error.what();
  } catch (const Interrupted&) {
    outage = k_interrupted;
  }
  m_tally.outage = outage;
  return m_tally;
}

std::vector<Segment> ExcerptWork::segments() const {
  std::vector<Segment> all;
  for (const Started& excerpt : m_started) {
    std::ranges::copy(excerpt.work.chunk(0).segments, std::back_inserter(all));
  }
  return all;
}

bool ExcerptWork::has_work() const {
  return !m_is_abandoned && (!m_limit || elapsed() < *m_limit) && (tokens_under_way() > 0 || can_start_another());
}

double ExcerptWork::share_done() const {
  const double done = m_tally.source_tokens / std::max(1.0, sum_of(m_excerpts, source_tokens_of));
  return std::min(1.0, std::max(done, m_limit ? elapsed() / *m_limit : 0));
}

double ExcerptWork::tokens_under_way() const {
  return sum_of(m_started, [](const Started& excerpt) { return excerpt.is_done ? 0 : excerpt.tokens; });
}

bool ExcerptWork::can_start_another() const {
  if (m_started.size() == m_excerpts.size()) {
    return false;
  }
  if (!m_limit || m_started.empty()) {
    return true;
  }
  // The first pace is low, as the instructions weigh much in a short request. So a server that is idle may try its
  // luck.
  const double under_way = tokens_under_way();
  const double room = m_best_pace * (*m_limit - elapsed()).count() * (under_way > 0 ? 1 : 2);
  return under_way + source_tokens_of(m_excerpts[m_started.size()]) <= room;
}

std::optional<PendingRequest> ExcerptWork::next(const Server& server, const std::set<Route>& /*routes*/) {
  for (Started& excerpt : m_started) {
    if (auto request = excerpt.is_done ? std::nullopt : request_for(excerpt, server)) {
      return request;
    }
  }
  return can_start_another() ? request_for(m_started.emplace_back(m_bench, m_excerpts[m_started.size()]), server)
                             : std::nullopt;
}

std::optional<PendingRequest> ExcerptWork::request_for(Started& excerpt, const Server& server) {
  const auto job = excerpt.scheduler.next({m_route});
  if (!job) {
    return std::nullopt;
  }
  // The server has every stage under one role, which need not be the stage's own.
  const auto& [route, binding] =
      *std::ranges::find(server.bindings, m_route.stage, [](const auto& each) { return each.first.stage; });
  const auto context =
      std::make_shared<StageContext>(m_bench.setup, excerpt.work, excerpt.memory, *job, binding.model->name());
  excerpt.work.set_busy(0, true);
  return PendingRequest{
      .route = route,
      .chapter = context->chunk().chapter,
      .is_retry = job->is_retry,
      .request = compose_request(*context, binding.options),
      .release = [&excerpt] { excerpt.work.set_busy(0, false); },
      .take =
          [this, &excerpt, context](const std::string& model, const ChatRequest& request, const ChatResult& result) {
            context->set_model(model);
            return take(excerpt, *context, request, result);
          }};
}

std::string ExcerptWork::take(Started& excerpt, StageContext& context, const ChatRequest& request,
                              const ChatResult& result) {
  take_answer(context, result.answer);
  if (m_listener) {
    m_listener(context, result.answer);
  }
  const RequestRecord record{.role = std::string(k_roles[m_route.role]),
                             .model = context.model(),
                             .chapter = context.chunk().chapter,
                             .retry = context.job().is_retry,
                             .problem = context.problem()};
  m_bench.recorder.record(record, request, result, [](Store& /*store*/) {});

  ++m_tally.requests;
  m_tally.refused += record.problem.empty() ? 0 : 1;
  m_tally.first_problem = m_tally.first_problem.empty() ? record.problem : m_tally.first_problem;
  m_tally.usage += result.usage;
  m_tally.time = elapsed();
  if (!excerpt.scheduler.next({m_route})) {
    excerpt.is_done = true;
    m_tally.source_tokens += excerpt.tokens;
    m_best_pace = std::max(m_best_pace, m_tally.source_tokens / m_tally.time.count());
  }
  return record.problem;
}

}  // namespace tomeglot
