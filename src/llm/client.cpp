#include "llm/client.hpp"

#include "llm/cache_keeper.hpp"
#include "llm/reply_history.hpp"
#include "llm/request_form.hpp"

namespace tomeglot {
namespace {

class Client : public Model {
 public:
  Client(Endpoint endpoint, std::unique_ptr<Dialect> dialect)
      : m_endpoint(std::move(endpoint)), m_dialect(std::move(dialect)), m_history(*m_dialect) {
    // A user who gives us only some of the slots shares the server, and no slot is surely ours.
    const Connection* connection = m_dialect->priming_connection();
    const size_t ours = connection != nullptr && m_dialect->slots() == Client::slots() ? Client::slots() : 0;
    for (size_t slot = 0; slot < ours; ++slot) {
      m_cache_keepers.emplace_back(connection->to_model(), m_dialect->model(),
                                   ours > 1 ? std::optional(slot) : std::nullopt);
    }
  }

  std::string name() const override {
    return m_dialect->model().empty() ? "unnamed model" : printable(m_dialect->model(), "");
  }

  size_t context_tokens() const override { return m_dialect->context(); }

  size_t slots() const override { return m_endpoint.slots > 0 ? m_endpoint.slots : m_dialect->slots().value_or(1); }
  bool may_have_more_slots() const override { return m_endpoint.slots == 0 && !m_dialect->slots(); }
  bool is_of_known_kind() const override { return m_dialect->is_of_known_kind(); }

  std::optional<size_t> count_tokens(std::string_view text, const Cancellation& cancellation) const override {
    return m_dialect->count_tokens(text, cancellation);
  }

  ChatResult chat(const ChatRequest& original, const Cancellation& cancellation) override {
    ChatRequest request = original;
    if (m_cache_keepers.size() < 2) {
      request.slot.reset();
    }
    const auto send_it = [&] { return send(request, cancellation); };
    return request.slot || m_cache_keepers.size() == 1
               ? m_cache_keepers.at(request.slot.value_or(0)).around(request, cancellation, send_it)
               : send_it();
  }

 private:
  ChatResult send(const ChatRequest& request, const Cancellation& cancellation) {
    const Json body = in_form(m_dialect->chat_body(request), request.options);
    ReplyStream stream(*m_dialect, request, m_endpoint.key, m_last_progress);
    const auto response = send_http({.url = m_endpoint.url + m_dialect->chat_path(),
                                     .key = m_endpoint.key,
                                     .body = to_text(body),
                                     .headers = {"X-Tomeglot-Stage: " + request.stage},
                                     .on_data = [&](std::string_view bytes) { return stream.feed(bytes); },
                                     .keep_waiting = [&] { return !cancellation.cancelled() && stream.is_alive(); }});
    std::optional<Failure> transport;
    if (!response || response->status != 200) {
      transport = response ? classify_error(*response, m_endpoint.key) : response.error();
    }
    return m_history.judge(stream.finish(transport), stream, cancellation);
  }

  Endpoint m_endpoint;
  std::unique_ptr<Dialect> m_dialect;
  ReplyHistory m_history;
  std::vector<CacheKeeper> m_cache_keepers;  ///< by slot
  std::atomic<Clock::time_point> m_last_progress{};
};

}  // namespace

Attempt<std::unique_ptr<Model>> connect_to(const Endpoint& endpoint, const Cancellation& cancellation,
                                           Seconds load_patience) {
  const Connection connection(endpoint, load_patience);
  for (const auto& [name, probe] :
       {std::pair{DialectName::llama, &probe_llama}, std::pair{DialectName::ollama, &probe_ollama},
        std::pair{DialectName::openai, &probe_openai}}) {
    if (endpoint.dialect != name && endpoint.dialect != DialectName::automatic) {
      continue;
    }
    Probe dialect = probe(connection, cancellation);
    if (dialect && *dialect) {
      return std::make_unique<Client>(endpoint, std::move(*dialect));
    }
    // Gateways deny the paths that they do not know, whatever the key. The last probe will tell.
    const bool may_be_gateway = endpoint.dialect != name && name != DialectName::openai;
    if (!dialect && !(may_be_gateway && dialect.error().kind == Failure::Kind::denied)) {
      return tl::unexpected(dialect.error());
    }
  }
  return failure(Failure::Kind::rejected,
                 fmt::format("it does not speak the '{}' dialect", k_dialects[endpoint.dialect]));
}

}  // namespace tomeglot
