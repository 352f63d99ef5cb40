#pragma once

#include "pipeline/agenda.hpp"
#include "pipeline/link.hpp"
#include "pipeline/timeline.hpp"

namespace tomeglot {

/// The book that an agenda belongs to. Any of these may be left out.
struct Patron {
  std::string book;
  TimelineFile* timeline = nullptr;
  StallHandler on_stall;  ///< may be called after the book is done
  /// Called when the translators will soon need another book, and from then on.
  std::function<void()> on_running_out;
};

/// The servers at work, with a thread for each slot. Work goes to whoever is free, and to the fastest of those.
///
/// A free slot also takes over a request that is silent or far slower than it would be itself. So nothing is broken off
/// unless another server is there to do it, and a slow server still does what nobody is waiting for.
class Crew {
 public:
  Crew(const std::vector<Server>& servers, Observer& observer);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  const std::vector<Server>& servers() const;

  /// Returns when the agenda is done. Several threads may call it, and the earlier call is served first.
  /// A `sideline` fills idle slots until then. Its last replies are kept for an agenda that asks the same again.
  void run(Agenda& agenda, Observer& observer, const Patron& patron, Agenda* sideline = nullptr);

 private:
  class Dispatcher;
  std::unique_ptr<Dispatcher> m_dispatcher;
};

}  // namespace tomeglot
