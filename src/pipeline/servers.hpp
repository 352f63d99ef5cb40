#pragma once

#include <map>
#include <memory>

#include "llm/chat.hpp"
#include "pipeline/observer.hpp"

namespace tomeglot {

/// A server cannot be used at all, so no other book would fare better.
class ServerError : public Error {
 public:
  using Error::Error;
};

struct Assignment {
  Route route;
  Endpoint endpoint;
  Manner manner;
};

struct Seat {
  std::shared_ptr<Model> model;
  Manner manner;
};

/// Takes one request at a time, for any of its routes.
struct Server {
  std::string name;
  std::map<Route, Seat> seats;
};

/// Gives each model a trial. Waits for one that is loading, and throws ServerError for one that fails.
std::vector<Server> connect_servers(const std::vector<Assignment>& assignments, Observer& observer);

}  // namespace tomeglot
