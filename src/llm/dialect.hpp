#pragma once

#include <memory>

#include "llm/http.hpp"
#include "util/json.hpp"

namespace tomeglot {

constexpr size_t k_assumed_context = 8192;

/// What one event of a stream says.
struct StreamEvent {
  std::string content;
  std::string thoughts;
  std::string finish_reason;
  std::string model;
  int64_t prompt_progress = 0;
  bool reports_thinking = false;  ///< some services hide the thoughts, and only count them
  Usage usage;                    ///< a count of 0 is one that this event does not give
};

/// Short requests to one server.
class Connection {
 public:
  explicit Connection(Endpoint endpoint, Seconds load_patience = Seconds(RequestOptions().timeout))
      : m_endpoint(std::move(endpoint)), m_load_patience(load_patience) {}

  const Endpoint& endpoint() const { return m_endpoint; }

  /// For requests that the server answers only once it has loaded a model. Their paths follow `prefix`.
  Connection to_model(std::string_view prefix = "") const;

  /// A POST if there is a body. An error status is a failure.
  Attempt<Json> ask(std::string_view path, const Json& body, const Cancellation& cancellation,
                    std::vector<std::string> headers = {}) const;

 private:
  Endpoint m_endpoint;
  Seconds m_load_patience;
  Seconds m_patience{30};
};

/// How one kind of server wants to be spoken to.
class Dialect : public NonCopyable {
 public:
  Dialect(std::string model, size_t context) : m_model(std::move(model)), m_context(context) {}
  virtual ~Dialect() = default;

  const std::string& model() const { return m_model; }
  size_t context() const { return m_context; }

  virtual std::string chat_path() const = 0;
  virtual Json chat_body(const ChatRequest& request) const = 0;
  virtual StreamEvent read_event(const Json& event) const = 0;

  virtual std::optional<size_t> count_tokens(std::string_view /*text*/, const Cancellation& /*cancellation*/) const {
    return std::nullopt;
  }

  /// The model that it says it has now. Empty if that is still the first one, or if it does not say.
  virtual std::string other_model(const Cancellation& /*cancellation*/) const { return ""; }

  /// Whether it may drop part of a long prompt instead of refusing it.
  virtual bool may_truncate() const { return true; }

  /// Whether it ends the stream of a model that repeats itself, and does not say so.
  virtual bool ends_loops_silently() const { return false; }

  /// As for a `Model`.
  virtual bool is_of_known_kind() const { return true; }

  /// How many requests the server says that it takes at a time, if it says.
  virtual std::optional<size_t> slots() const { return std::nullopt; }

  /// Through which a `CacheKeeper` can keep prompts in its cache. Null if it cannot.
  virtual const Connection* priming_connection() const { return nullptr; }

 private:
  std::string m_model;
  size_t m_context;
};

/// Each gives null if the server is of another kind.
using Probe = Attempt<std::unique_ptr<Dialect>>;
Probe probe_llama(const Connection& connection, const Cancellation& cancellation);
Probe probe_ollama(const Connection& connection, const Cancellation& cancellation);
Probe probe_openai(const Connection& connection, const Cancellation& cancellation);

/// Null if the failure only means that the server lacks the path.
Probe other_kind_or(const Failure& failure);

/// The model that the user named, or else the only one offered.
Attempt<std::string> choose_model(const Endpoint& endpoint, const Json& offered, std::string_view name_key);

/// A setting can ask for less than the server `has`, but not for more. 0 if neither is known.
int64_t usable_context(const Endpoint& endpoint, int64_t has);

/// With the schema in them, if the server refuses it elsewhere.
Json chat_messages(const ChatRequest& request);

/// All the sampling fields, as llama.cpp and Ollama spell them.
Json sampling_fields(const ChatRequest& request);

/// The part of the OpenAI protocol that llama-server shares.
Json openai_chat_body(const ChatRequest& request, const std::string& model, size_t allowance);
StreamEvent read_openai_event(const Json& event);

}  // namespace tomeglot
