#include "dispatch/servers.hpp"

#include <algorithm>
#include <future>
#include <mutex>

#include "llm/adapting_model.hpp"
#include "llm/client.hpp"
#include "llm/request_form.hpp"
#include "llm/trials.hpp"
#include "platform/shell.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void run_restart_command(const Endpoint& endpoint, Observer& observer) {
  constexpr Seconds k_patience{600};
  observer.notice("Running the restart command for " + endpoint.url);
  Environment environment = current_environment();
  environment["TOMEGLOT_SERVER"] = endpoint.url;
  if (const auto result = run_shell(endpoint.restart, environment, k_patience); !result) {
    observer.notice("The restart command " + result.error());
  }
}

/// Stands in for a server that was down at the start. Until it is up, it is taken to be like its peer.
class LateModel : public Model {
 public:
  LateModel(Endpoint endpoint, std::shared_ptr<Model> peer)
      : m_endpoint(std::move(endpoint)), m_peer(std::move(peer)) {}

  std::string name() const override {
    const auto model = connected();
    return (model ? model : m_peer)->name();
  }

  size_t context_tokens() const override { return m_peer->context_tokens(); }
  size_t slots() const override { return m_endpoint.slots > 0 ? m_endpoint.slots : m_peer->slots(); }

  std::optional<size_t> count_tokens(std::string_view text, const Cancellation& cancellation) const override {
    return m_peer->count_tokens(text, cancellation);
  }

  ChatResult chat(const ChatRequest& request, const Cancellation& cancellation) override {
    if (!connected()) {
      auto model = connect_to(m_endpoint, cancellation, Seconds(request.options.timeout));
      if (!model) {
        return {tl::unexpected(model.error())};
      }
      const std::lock_guard lock(m_mutex);
      m_model = std::move(*model);
    }
    return connected()->chat(request, cancellation);
  }

 private:
  std::shared_ptr<Model> connected() const {
    const std::lock_guard lock(m_mutex);
    return m_model;
  }

  Endpoint m_endpoint;
  std::shared_ptr<Model> m_peer;
  mutable std::mutex m_mutex;
  std::shared_ptr<Model> m_model;
};

/// A model on a server, and how the last try to reach it went.
struct Contact {
  std::vector<const Assignment*> assignments;
  Attempt<std::shared_ptr<Model>> model;
  std::map<Route, RequestForm> forms;

  const Assignment& first() const { return *assignments.front(); }

  RequestOptions options_for(const Assignment& assignment) const {
    RequestOptions options = assignment.options;
    options.form = forms.at(assignment.route);
    return options;
  }
};

Contact& contact_for(std::vector<Contact>& contacts, const Assignment& assignment) {
  const auto known =
      std::ranges::find_if(contacts, [&](const Contact& each) { return each.first().endpoint == assignment.endpoint; });
  return known != contacts.end() ? *known : contacts.emplace_back();
}

void connect_and_try(Contact& contact, const Cancellation& cancellation) {
  contact.model = connect_to(contact.first().endpoint, cancellation, Seconds(contact.first().options.timeout));
  if (!contact.model) {
    return;
  }
  const auto stages = transformed(contact.assignments, [](const Assignment* each) { return each->options; });
  const auto forms = find_forms(**contact.model, stages, cancellation);
  if (!forms) {
    contact.model = tl::unexpected(forms.error());
    return;
  }
  for (size_t index = 0; index < stages.size(); ++index) {
    contact.forms[contact.assignments[index]->route] = (*forms)[index];
  }
}

/// `stages` is empty if the remark holds for all.
std::string remark_about(const std::string& url, const std::string& stages, const std::string& remark) {
  return fmt::format("{} model at {} {}", stages.empty() ? "The" : fmt::format("For {}, the", stages), url, remark);
}

void tell_of_forms(const Contact& contact, Observer& observer) {
  std::set<Stage> all;
  std::map<std::string, std::set<Stage>> remarks;
  for (const Assignment* assignment : contact.assignments) {
    all.insert(assignment->route.stage);
    for (const std::string& remark : remarks_on(contact.options_for(*assignment))) {
      remarks[remark].insert(assignment->route.stage);
    }
  }
  for (const auto& [remark, stages] : remarks) {
    const std::string names = join(stages, ", ", [](Stage stage) { return std::string(k_stages[stage]); });
    observer.notice(remark_about(contact.first().endpoint.url, stages == all ? "" : names, remark));
  }
}

/// All servers at once, and the models of one server in turn.
std::vector<Contact> try_all(const std::vector<Assignment>& assignments, Observer& observer) {
  constexpr Seconds k_long_silence{20};
  std::vector<Contact> contacts;
  std::map<std::string, std::future<void>> tries;
  for (const Assignment& assignment : assignments) {
    contact_for(contacts, assignment).assignments.push_back(&assignment);
    tries.try_emplace(assignment.endpoint.url);
  }
  for (auto& [url, tried] : tries) {
    tried = std::async(std::launch::async, [&contacts, its_url = url] {
      for (Contact& contact : contacts) {
        if (contact.first().endpoint.url == its_url) {
          connect_and_try(contact, Cancellation());
        }
      }
    });
  }
  for (auto& [url, tried] : tries) {
    if (tried.wait_for(k_long_silence) == std::future_status::timeout) {
      observer.notice(fmt::format("Waiting for {} to answer its trials. It may be loading a model", url));
    }
    tried.get();
  }
  return contacts;
}

/// A working model for the routes of a server that is down, which gets its forms. Null unless each route has one.
std::shared_ptr<Model> find_peer(Contact& down, const std::vector<Contact>& contacts) {
  std::shared_ptr<Model> peer;
  for (const Assignment* own : down.assignments) {
    const auto other = std::ranges::find_if(
        contacts, [&](const Contact& each) { return each.model && each.forms.contains(own->route); });
    if (other == contacts.end()) {
      return nullptr;
    }
    peer = *other->model;
    down.forms[own->route] = other->forms.at(own->route);
  }
  return peer;
}

void connect_when_ready(Contact& contact, Observer& observer) {
  const Assignment& assignment = contact.first();
  const std::string who = fmt::format("the {} at {}", k_roles[assignment.route.role], assignment.endpoint.url);
  const Cancellation cancellation;
  auto deadline = Clock::now() + Seconds(assignment.options.timeout);
  const bool can_restart = !assignment.endpoint.restart.empty();
  for (bool first = true; !contact.model; first = false) {
    cancellation.throw_if_cancelled();
    const Failure cause = contact.model.error();
    const bool is_restarting = can_restart && calls_for_restart(cause);
    if (first && is_restarting) {
      run_restart_command(assignment.endpoint, observer);
      deadline = Clock::now() + Seconds(assignment.options.timeout);
    }
    if ((cause.kind != Failure::Kind::busy && !is_restarting) || Clock::now() > deadline) {
      throw ServerError(
          "cannot use {}: {}{}", who, cause.message,
          cause.kind == Failure::Kind::unreachable ? ". Is the server running, and is the URL right?" : "");
    }
    if (first) {
      observer.notice(fmt::format("Waiting for {} ({})", who, cause.message));
    }
    cancellation.sleep_for(std::clamp(cause.retry_after, Seconds(1), Seconds(60)));
    connect_and_try(contact, cancellation);
  }
  cancellation.throw_if_cancelled();
  const Model& model = **contact.model;
  observer.notice(fmt::format("Using {}: {}, with {} tokens of context", who, model.name(), model.context_tokens()));
  tell_of_forms(contact, observer);
}

bool has_several_models(const Server& server) {
  const std::string first = server.bindings.begin()->second.model->name();
  return std::ranges::any_of(server.bindings,
                             [&](const auto& binding) { return binding.second.model->name() != first; });
}

}  // namespace

bool calls_for_restart(const Failure& failure) {
  return failure.kind == Failure::Kind::stalled || failure.kind == Failure::Kind::unreachable;
}

std::vector<Server> connect_servers(const std::vector<Assignment>& assignments, Observer& observer) {
  std::vector<Contact> contacts = try_all(assignments, observer);
  for (Contact& contact : contacts) {
    const Endpoint& endpoint = contact.first().endpoint;
    const bool is_down = !contact.model && (calls_for_restart(contact.model.error()) ||
                                            contact.model.error().kind == Failure::Kind::busy);
    if (const auto peer = is_down ? find_peer(contact, contacts) : nullptr) {
      observer.notice(
          fmt::format("Starting without {} ({}). It joins once it works", endpoint.url, contact.model.error().message));
      contact.model = std::make_shared<LateModel>(endpoint, peer);
    } else {
      connect_when_ready(contact, observer);
    }
  }
  for (Contact& contact : contacts) {
    const auto tell = [url = contact.first().endpoint.url, &observer](const std::string& stage,
                                                                      const std::string& remark) {
      observer.notice(remark_about(url, stage, remark));
    };
    contact.model = make_adapting(*contact.model, tell);
  }

  std::vector<Server> servers;
  for (const Assignment& assignment : assignments) {
    const Contact& contact = contact_for(contacts, assignment);
    const std::shared_ptr<Model> model = *contact.model;
    auto server = std::ranges::find(servers, assignment.endpoint.url, &Server::name);
    if (server == servers.end()) {
      server = servers.insert(servers.end(), {.name = assignment.endpoint.url, .slots = model->slots()});
    }
    server->slots = std::min(server->slots, model->slots());
    ModelBinding& binding = server->bindings[assignment.route] = {model, contact.options_for(assignment)};
    if (!assignment.endpoint.restart.empty()) {
      binding.restart = [endpoint = assignment.endpoint, &observer](const Failure& /*cause*/) {
        run_restart_command(endpoint, observer);
      };
    }
  }
  // A router or Ollama may have room for just one of two models, and a second slot would ask for the other. So it gets
  // one request at a time and works in phases, unless the user has given it more slots.
  for (Server& server : servers) {
    const bool has_given_slots = std::ranges::any_of(assignments, [&](const Assignment& each) {
      return each.endpoint.url == server.name && each.endpoint.slots > 0;
    });
    if (has_several_models(server) && (server.slots == 1 || !has_given_slots)) {
      server.slots = 1;
      server.phases = Phases::by_book;
    } else if (!has_given_slots && server.bindings.begin()->second.model->may_have_more_slots()) {
      server.slot_search = std::make_shared<SlotSearch>();
    }
  }
  return servers;
}

}  // namespace tomeglot
