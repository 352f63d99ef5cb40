#include "pipeline/servers.hpp"

#include <algorithm>

#include "llm/client.hpp"
#include "util/shell.hpp"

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

Attempt<std::unique_ptr<Model>> connect_and_try(const Assignment& assignment, const Cancellation& cancellation) {
  auto model = connect_to(assignment.endpoint, cancellation);
  const auto trial = model ? run_trial(**model, assignment.manner, cancellation) : Attempt<void>();
  return trial ? std::move(model) : tl::unexpected(trial.error());
}

std::unique_ptr<Model> connect_when_ready(const Assignment& assignment, Observer& observer) {
  const std::string who = fmt::format("the {} at {}", k_roles[assignment.route.role], assignment.endpoint.url);
  const Cancellation cancellation;
  auto deadline = Clock::now() + Seconds(assignment.manner.timeout);
  const bool can_restart = !assignment.endpoint.restart.empty();
  for (bool first = true;; first = false) {
    auto model = connect_and_try(assignment, cancellation);
    if (cancellation.cancelled()) {
      throw Interrupted();
    }
    if (model) {
      observer.notice(
          fmt::format("Using {}: {}, with {} tokens of context", who, (*model)->name(), (*model)->context_tokens()));
      return std::move(*model);
    }
    const Failure& cause = model.error();
    const bool is_restarting = can_restart && calls_for_restart(cause);
    if (first && is_restarting) {
      run_restart_command(assignment.endpoint, observer);
      deadline = Clock::now() + Seconds(assignment.manner.timeout);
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
  }
}

}  // namespace

bool calls_for_restart(const Failure& failure) {
  return failure.kind == Failure::Kind::stalled || failure.kind == Failure::Kind::unreachable;
}

std::vector<Server> connect_servers(const std::vector<Assignment>& assignments, Observer& observer) {
  std::vector<Server> servers;
  std::vector<std::pair<Endpoint, std::shared_ptr<Model>>> models;
  for (const Assignment& assignment : assignments) {
    auto model = std::ranges::find_if(models, [&](const auto& known) { return known.first == assignment.endpoint; });
    if (model == models.end()) {
      model = models.emplace(models.end(), assignment.endpoint, connect_when_ready(assignment, observer));
    }
    auto server = std::ranges::find(servers, assignment.endpoint.url, &Server::name);
    if (server == servers.end()) {
      server = servers.insert(servers.end(), {assignment.endpoint.url});
    }
    Seat& seat = server->seats[assignment.route] = {model->second, assignment.manner};
    if (!assignment.endpoint.restart.empty()) {
      seat.restart = [endpoint = assignment.endpoint, &observer](const Failure& /*cause*/) {
        run_restart_command(endpoint, observer);
      };
    }
  }
  return servers;
}

}  // namespace tomeglot
