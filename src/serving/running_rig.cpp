#include "serving/running_rig.hpp"

#include "serving/rig_setup.hpp"

namespace tomeglot {
namespace {

/// A model that may have to be loaded before it can be asked.
class SwappedModel : public Model {
 public:
  SwappedModel(std::shared_ptr<Model> model, std::function<void()> load)
      : m_model(std::move(model)), m_load(std::move(load)) {}

  std::string name() const override { return m_model->name(); }
  size_t context_tokens() const override { return m_model->context_tokens(); }
  size_t slots() const override { return m_model->slots(); }
  bool is_of_known_kind() const override { return m_model->is_of_known_kind(); }

  std::optional<size_t> count_tokens(std::string_view text, const Cancellation& cancellation) const override {
    m_load();
    return m_model->count_tokens(text, cancellation);
  }

  ChatResult chat(const ChatRequest& request, const Cancellation& cancellation) override {
    try {
      m_load();
    } catch (const Error& error) {
      return {failure(Failure::Kind::unreachable, error.what())};  // it has loaded before, so this is an outage
    }
    return m_model->chat(request, cancellation);
  }

 private:
  std::shared_ptr<Model> m_model;
  std::function<void()> m_load;
};

}  // namespace

RunningRig::RunningRig(Rig rig, const Settings& settings, Observer& observer)
    : m_rig(std::move(rig)), m_settings(settings), m_observer(observer), m_supervisors(m_rig.plan.servers.size()) {}

void RunningRig::bring_up(size_t index) {
  const std::lock_guard lock(m_starting);
  if (m_supervisors[index]) {
    return;
  }
  if (m_rig.plan.take_turns) {
    m_supervisors[1 - index].reset();
  }
  PlannedServer& server = m_rig.plan.servers[index];
  m_observer.notice(fmt::format("Loading the {}, {}, on {}", server.name(), path_text(server.options.model.filename()),
                                server.options.gpus.empty() ? "the CPU" : labels_of(server.options.gpus)));
  try {
    m_supervisors[index].emplace(server, launch_context_of(server, m_rig, m_settings),
                                 [this](const std::string& message) { m_observer.notice(message); });
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    throw ServerError("{}", error.what());
  }
}

std::vector<Server> RunningRig::connect() {
  // One after the other, as each measures what memory is free.
  std::vector<Server> servers;
  for (size_t index = 0; index < m_supervisors.size(); ++index) {
    if (const auto assignments = assignments_of(m_rig.plan.servers[index], m_settings); !assignments.empty()) {
      servers.push_back(connect(index, assignments));
    }
  }
  if (m_rig.plan.take_turns && servers.size() > 1) {
    servers[0].bindings.merge(servers[1].bindings);
    servers = {{"llama-server", servers[0].bindings, m_rig.profile.reading_order ? Phases::by_chapter : Phases::by_book,
                std::max(servers[0].slots, servers[1].slots)}};
  }
  return servers;
}

Server RunningRig::connect(size_t index, const std::vector<Assignment>& assignments) {
  bring_up(index);
  Server server = connect_servers(assignments, m_observer).front();
  server.in_reading_order = m_rig.profile.reading_order;
  const auto swapped =
      std::make_shared<SwappedModel>(server.bindings.begin()->second.model, [this, index] { bring_up(index); });
  for (auto& [route, binding] : server.bindings) {
    binding.model = m_rig.plan.take_turns ? swapped : binding.model;
    binding.restart = [this, index](const Failure& cause) {
      const std::lock_guard lock(m_starting);
      if (auto& supervisor = m_supervisors[index];
          supervisor && cause.kind == Failure::Kind::stalled) {  // it sees a crash by itself
        supervisor->report_stall();
      }
    };
  }
  return server;
}

}  // namespace tomeglot
