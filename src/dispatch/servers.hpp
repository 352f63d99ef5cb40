#pragma once

#include <map>
#include <memory>
#include <set>

#include "dispatch/observer.hpp"
#include "dispatch/slot_search.hpp"
#include "llm/chat.hpp"

namespace tomeglot {

/// A server cannot be used at all, so no other book would fare better.
class ServerError : public Error {
 public:
  using Error::Error;
};

struct Assignment {
  Route route;
  Endpoint endpoint;
  RequestOptions options;
};

struct ModelBinding {
  std::shared_ptr<Model> model;
  RequestOptions options;
  std::function<void(const Failure&)> restart;  ///< for a server that is frozen or gone; may be empty
};

/// How a server works whose models cannot be loaded side by side: it does all that one can do, and then swaps.
enum class Phases { none, by_book, by_chapter };

/// Takes one request for each slot, for any of its routes.
struct Server {
  std::string name;
  std::map<Route, ModelBinding> bindings;
  Phases phases = Phases::none;
  size_t slots = 1;                         ///< with models that take turns, those of the one that has the most
  std::shared_ptr<SlotSearch> slot_search;  ///< if it may take more
  bool in_reading_order = false;            ///< the first chapter comes before speed

  size_t slots_in_use() const { return slot_search ? slot_search->slots() : slots; }
};

/// Whether a restart could mend it.
bool calls_for_restart(const Failure& failure);

/// Tries each model with each stage's options. Waits for one that is loading, and throws ServerError for one that
/// fails. One that is down is left for later, if others can do its work.
std::vector<Server> connect_servers(const std::vector<Assignment>& assignments, Observer& observer);

}  // namespace tomeglot
