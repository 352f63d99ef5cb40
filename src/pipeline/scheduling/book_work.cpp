#include "pipeline/scheduling/book_work.hpp"

#include <algorithm>

#include "pipeline/prompting/requests.hpp"

namespace tomeglot {
namespace {

Capacity capacity_of(const std::vector<Server>& servers, bool speculates = false) {
  const size_t translators = sum_of(servers, [](const Server& server) {
    const auto binding = server.bindings.find({Stage::draft, Role::translator});
    if (binding == server.bindings.end()) {
      return size_t{0};
    }
    return server.phases == Phases::none ? server.slots_in_use()
                                         : std::min(server.slots, binding->second.model->slots());
  });
  const auto only_drafts = [](const Server& server) {
    return server.bindings.contains({Stage::draft, Role::translator}) && !server.bindings.contains(k_fallback) &&
           !server.bindings.contains({Stage::review, Role::proofreader});
  };
  return {std::max<size_t>(translators, 1), servers.front().phases != Phases::none, servers.front().in_reading_order,
          static_cast<size_t>(std::ranges::count_if(servers, only_drafts)), speculates};
}

}  // namespace

BookWork::BookWork(const BookSetup& setup, WorkState& work, StoryMemory& memory, const std::vector<Server>& servers,
                   Recorder& recorder)
    : m_setup(setup),
      m_work(work),
      m_memory(memory),
      m_servers(servers),
      m_scheduler(work, setup.budget, capacity_of(servers), std::bind_front(&StoryMemory::chunks_quoted_by, &memory)),
      m_recorder(recorder) {}

std::optional<PendingRequest> BookWork::next(const Server& server, const std::set<Route>& routes) {
  m_scheduler.set_capacity(capacity_of(m_servers, m_speculates));
  const auto job = m_scheduler.next(routes, server.phases == Phases::by_chapter);
  return job ? std::optional(request_for(*job, server)) : std::nullopt;
}

PendingRequest BookWork::request_for(const Job& job, const Server& server) {
  const ModelBinding& binding = server.bindings.at(job.route);
  const auto context = std::make_shared<StageContext>(m_setup, m_work, m_memory, job, binding.model->name());
  m_work.set_busy(job.chunk, true);
  return PendingRequest{
      .route = job.route,
      .chapter = context->chunk().chapter,
      .chunk = context->chunk().id,
      .is_retry = job.is_retry,
      .request = compose_request(*context, binding.options),
      .release = [this, context] { m_work.set_busy(context->job().chunk, false); },
      .take =
          [this, context](const std::string& model, const ChatRequest& request, const ChatResult& result) {
            m_speculates |= context->job().route.stage == Stage::draft && result.usage.drafted_tokens > 0;
            context->set_model(model);
            take_answer(*context, result.answer);
            m_recorder.record(*context, request, result);
            return context->problem();
          },
      .is_pressing = [this, context] { return m_scheduler.is_pressing(context->job()); }};
}

bool ReadingWork::has_work() const {
  for (size_t index = 0; index < work().size(); ++index) {
    if (work().tally(index).busy) {
      return true;
    }
  }
  return scheduler().next_to_read().has_value();
}

std::optional<PendingRequest> ReadingWork::next(const Server& server, const std::set<Route>& routes) {
  const std::optional<Job> job = scheduler().next_to_read();
  return job && routes.contains(job->route) ? std::optional(request_for(*job, server)) : std::nullopt;
}

double ReadingWork::share_done() const {
  double all = 0;
  double read = 0;
  for (const Chunk& chunk : work().chunks()) {
    if (work().options().chapters.contains(chunk.chapter)) {
      all += 1;
      read += chunk.summary ? 1 : 0;
    }
  }
  return read < all ? read / all : 1;
}

}  // namespace tomeglot
