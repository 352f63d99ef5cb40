#include "pipeline/book_agenda.hpp"

#include <algorithm>

#include "pipeline/requests.hpp"

namespace tomeglot {
namespace {

Staffing staffing_of(const std::vector<Server>& servers) {
  size_t translators = 0;
  for (const Server& server : servers) {
    translators += server.seats.contains({Stage::draft, Role::translator}) ? server.slots : 0;
  }
  return {std::max<size_t>(translators, 1), servers.front().phases != Phases::none};
}

}  // namespace

BookAgenda::BookAgenda(const Setting& setting, Board& board, StoryMemory& memory, const std::vector<Server>& servers,
                       Recorder& recorder)
    : m_setting(setting),
      m_board(board),
      m_memory(memory),
      m_scheduler(board, setting.budget, staffing_of(servers)),
      m_recorder(recorder) {}

std::optional<Errand> BookAgenda::next(const Server& server, const std::set<Route>& routes) {
  const auto job = m_scheduler.next(routes, server.phases == Phases::by_chapter);
  if (!job) {
    return std::nullopt;
  }
  const Seat& seat = server.seats.at(job->route);
  const auto turn = std::make_shared<Turn>(m_setting, m_board, m_memory, *job, seat.model->name());
  m_board.set_busy(job->chunk, true);
  return Errand{.route = job->route,
                .chapter = turn->chunk().chapter,
                .chunk = turn->chunk().id,
                .is_retry = job->is_retry,
                .request = compose_request(*turn, seat.manner),
                .release = [this, turn] { m_board.set_busy(turn->job().chunk, false); },
                .take =
                    [this, turn](const std::string& model, const ChatRequest& request, const ChatResult& result) {
                      turn->set_model(model);
                      take_answer(*turn, result.answer);
                      m_recorder.record(*turn, request, result);
                      return turn->problem();
                    },
                .is_pressing = [this, turn] { return m_scheduler.is_pressing(turn->job()); }};
}

}  // namespace tomeglot
