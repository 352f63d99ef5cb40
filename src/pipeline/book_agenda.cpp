#include "pipeline/book_agenda.hpp"

#include <algorithm>

#include "pipeline/requests.hpp"

namespace tomeglot {
namespace {

/// How many chapters may be in their draft at once.
size_t count_translators(const std::vector<Server>& servers) {
  if (servers.front().phases != Phases::none) {
    return SIZE_MAX;  // a chapter that needs the other model for one paragraph can wait for the next swap
  }
  const auto drafts = [](const Server& server) { return server.seats.contains({Stage::draft, Role::translator}); };
  return std::max<size_t>(1, std::ranges::count_if(servers, drafts));
}

}  // namespace

BookAgenda::BookAgenda(const Setting& setting, Board& board, StoryMemory& memory, const std::vector<Server>& servers,
                       Recorder& recorder)
    : m_setting(setting),
      m_board(board),
      m_memory(memory),
      m_scheduler(board, setting.budget, count_translators(servers)),
      m_recorder(recorder) {}

std::optional<Errand> BookAgenda::next(const Server& server, const std::set<Route>& routes) {
  const auto job = m_scheduler.next(routes, server.phases == Phases::by_chapter);
  if (!job) {
    return std::nullopt;
  }
  const Seat& seat = server.seats.at(job->route);
  const auto turn = std::make_shared<Turn>(m_setting, m_board, m_memory, *job, seat.model->name());
  m_board.set_busy(job->chunk, true);
  return Errand{job->route, turn->chunk().chapter, compose_request(*turn, seat.manner),
                [this, turn] { m_board.set_busy(turn->job().chunk, false); },
                [this, turn](const ChatRequest& request, const ChatResult& result) {
                  take_answer(*turn, result.answer);
                  m_recorder.record(*turn, request, result);
                  return turn->problem();
                }};
}

}  // namespace tomeglot
