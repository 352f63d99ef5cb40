#pragma once

#include <tl/expected.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "platform/cancellation.hpp"
#include "util/names.hpp"
#include "util/non_copyable.hpp"

namespace tomeglot {

enum class DialectName { automatic, llama, ollama, openai };
constexpr Names<DialectName, 4> k_dialects{{"auto", "llama", "ollama", "openai"}};

constexpr int64_t k_most_slots = 1024;

/// A model on a server.
struct Endpoint {
  std::string url;
  std::string key;
  std::string model;  ///< may be empty if the server has only one
  DialectName dialect = DialectName::automatic;
  int64_t context = 0;  ///< in tokens; 0 asks the server
  std::string restart;  ///< the user's shell command for when it is frozen or gone
  int64_t slots = 0;    ///< requests at a time; 0 asks the server

  bool operator==(const Endpoint&) const = default;
};

/// Every field is sent with every request, or a server-wide penalty would reach the stages that copy text.
struct Sampling {
  double temperature = 0;
  int64_t top_k = 40;
  double top_p = 0.95;
  double min_p = 0.05;
  double repeat_penalty = 1;
  int64_t repeat_last_n = 64;
  double presence_penalty = 0;

  bool operator==(const Sampling&) const = default;
};

constexpr std::string_view k_system_message = "a system message";

/// How a stage's requests must differ for one server, as its trials have shown. Most need no change.
struct RequestForm {
  std::map<std::string, std::string, std::less<>> refused;  ///< `optional_parts`, each with the server's complaint
  std::string thinking_switch;  ///< a JSON object that keeps the model from thinking unasked, or nothing
  bool always_thinks = false;   ///< unasked, and no switch works

  bool refuses(std::string_view part) const { return refused.contains(part); }
};

/// How a model is asked.
struct RequestOptions {
  Sampling sampling;
  bool thinking = false;
  int64_t thinking_tokens = 4096;  ///< added to a reply's allowance while thinking is on
  double timeout = 600;            ///< seconds without progress after which a request has stalled
  std::string extra_body;          ///< a JSON object that is merged into the request, or nothing
  RequestForm form;

  bool will_think() const { return thinking || form.always_thinks; }
  size_t headroom() const { return will_think() ? thinking_tokens : 0; }
};

struct ChatRequest {
  std::string stage;
  std::string system;
  std::string user;
  std::string schema;   ///< JSON schema of the reply, or nothing
  std::string grammar;  ///< GBNF, for the servers that take it, or nothing
  size_t reply_tokens = 0;
  uint32_t seed = 0;
  RequestOptions options;
  size_t least_allowance = 0;  ///< for a model whose thoughts have outgrown their room
  std::optional<size_t> slot;  ///< of the server, which no other request of ours has

  /// Asked now and then with the text so far. True ends the stream.
  std::function<bool(std::string_view)> is_looping;
  /// Asked with the answer, if the server does not say why it ended.
  std::function<bool(std::string_view)> breaks_off;
  /// Called for each piece of text, which is about one token, with its size in bytes.
  std::function<void(size_t)> on_token;

  size_t allowance() const { return std::max(reply_tokens + options.headroom(), least_allowance); }
};

struct Usage {
  int64_t prompt_tokens = 0;
  int64_t cached_tokens = 0;
  int64_t reply_tokens = 0;
  double seconds = 0;
  int64_t drafted_tokens = 0;  ///< by speculation
  int64_t accepted_tokens = 0;
  double cost = 0;  ///< in the service's own currency, if it reports one

  Usage& operator+=(const Usage& more) {
    prompt_tokens += more.prompt_tokens;
    cached_tokens += more.cached_tokens;
    reply_tokens += more.reply_tokens;
    seconds += more.seconds;
    drafted_tokens += more.drafted_tokens;
    accepted_tokens += more.accepted_tokens;
    cost += more.cost;
    return *this;
  }
};

struct Failure {
  enum class Kind {
    cancelled,
    denied,       ///< a wrong key or an unpaid bill: nothing will work until a person acts
    unreachable,  ///< no connection
    busy,         ///< loading, overloaded or rate-limited
    dropped,      ///< the connection broke in the middle of the request
    stalled,
    crowded,           ///< the server's slots share a context, and have filled it
    rejected,          ///< any other error from the server; it may be the request's fault or its own
    too_long,          ///< the prompt does not fit
    cut_off,           ///< the reply does not fit
    thought_too_long,  ///< thoughts took the reply's room, which a smaller request would not mend
    looped,
    malformed,  ///< a whole reply came, and it is of no use
  };

  Kind kind;
  std::string message;
  Seconds retry_after{0};
  int64_t status = 0;  ///< of HTTP, if the server gave one

  /// Whether it shows that the server works.
  bool is_about_the_text() const { return kind > Kind::rejected; }
};

template <typename Value>
using Attempt = tl::expected<Value, Failure>;

inline tl::unexpected<Failure> failure(Failure::Kind kind, std::string message) {
  return tl::unexpected(Failure{kind, std::move(message)});
}

struct ChatResult {
  Attempt<std::string> answer;  ///< without the model's thoughts
  std::string received;         ///< as it came, even if it was cut short
  Usage usage;
  bool has_thoughts = false;  ///< shown or hidden
  std::string model;          ///< the one that wrote it, if that is not the one that the server had at first

  bool failed_as(Failure::Kind kind) const { return !answer && answer.error().kind == kind; }
  /// An error in place of a reply, and not in the midst of one.
  bool is_refusal() const { return failed_as(Failure::Kind::rejected) && received.empty() && !has_thoughts; }
};

/// What the pipeline needs of a model, wherever it runs.
class Model : public NonCopyable {
 public:
  virtual ~Model() = default;

  virtual std::string name() const = 0;
  virtual size_t context_tokens() const = 0;

  /// How many threads may call `chat` at a time.
  virtual size_t slots() const { return 1; }

  /// Whether neither the server nor the user has said how many, so that more may be tried.
  virtual bool may_have_more_slots() const { return false; }

  /// Whether we know that the server takes any sampling and any allowance, and lets a model think before a reply in
  /// JSON. That saves trials.
  virtual bool is_of_known_kind() const { return false; }

  /// By the model's own tokenizer, if the server offers it.
  virtual std::optional<size_t> count_tokens(std::string_view text, const Cancellation& cancellation) const = 0;

  virtual ChatResult chat(const ChatRequest& request, const Cancellation& cancellation) = 0;
};

}  // namespace tomeglot
