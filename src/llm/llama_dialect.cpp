#include <algorithm>
#include <array>

#include "llm/dialect.hpp"
#include "llm/json_grammar.hpp"
#include "platform/path.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using ModelNames = std::array<std::string, 2>;

/// The alias, and the file's name.
ModelNames model_names_in(const Json& props) {
  const auto name = [&](const char* key) { return path_text(to_path(text_of(member(props, key))).filename()); };
  return {name("model_alias"), name("model_path")};
}

/// A grammar holds from the first token, and would leave no room for thoughts.
std::optional<std::string> grammar_for(const ChatRequest& request) {
  const RequestForm& form = request.options.form;
  if (request.options.will_think() || form.refuses("grammar")) {
    return std::nullopt;
  }
  if (!request.grammar.empty()) {
    return request.grammar;
  }
  // The server prefers a schema to a grammar, so one of the user's own leaves these stages their JSON.
  const Json own = parse_json(request.options.extra_body);
  if (request.schema.empty() || form.refuses("json_schema") || own.contains("grammar") ||
      own.contains("response_format")) {
    return std::nullopt;
  }
  return compact_grammar(parse_json(request.schema));
}

/// The server applies a penalty to the whole vocabulary, which takes four times as long as all other sampling. After
/// top-k it has nearly the same effect, if that leaves enough tokens to turn to.
bool can_penalise_late(const Sampling& sampling) {
  constexpr int64_t k_enough_tokens = 10;
  return (sampling.presence_penalty != 0 || sampling.repeat_penalty != 1) && sampling.top_k >= k_enough_tokens;
}

class LlamaDialect : public Dialect {
 public:
  /// `connection` leads to the routes that only llama-server has.
  LlamaDialect(std::string model, size_t context, size_t slots, Connection connection, ModelNames names)
      : Dialect(std::move(model), context),
        m_slots(slots),
        m_connection(std::move(connection)),
        m_names(std::move(names)) {}

  std::string chat_path() const override { return "/v1/chat/completions"; }

  Json chat_body(const ChatRequest& request) const override {
    Json body = openai_chat_body(request, model(), request.allowance());
    body.update(sampling_fields(request));
    body["chat_template_kwargs"] = {{"enable_thinking", request.options.thinking}};
    body["return_progress"] = true;  // or a long prompt is read in silence, which looks like a stall
    if (const auto grammar = grammar_for(request)) {
      body["grammar"] = *grammar;
      body.erase("response_format");
    }
    if (can_penalise_late(request.options.sampling)) {
      body["samplers"] = {"top_k", "penalties", "dry", "top_n_sigma", "typ_p", "top_p", "min_p", "xtc", "temperature"};
    }
    if (request.slot) {
      body["id_slot"] = *request.slot;
    }
    return body;
  }

  StreamEvent read_event(const Json& event) const override { return read_openai_event(event); }

  std::optional<size_t> count_tokens(std::string_view text, const Cancellation& cancellation) const override {
    const auto reply = m_connection.ask("/tokenize", {{"content", text}, {"model", model()}}, cancellation);
    return reply && member(*reply, "tokens").is_array() ? std::optional(member(*reply, "tokens").size()) : std::nullopt;
  }

  std::string other_model(const Cancellation& cancellation) const override {
    const Json props = m_connection.ask("/props", {}, cancellation).value_or(Json());
    const ModelNames names = model_names_in(props);
    const auto other = std::ranges::mismatch(names, m_names).in1;
    return other == names.end() || text_of(member(props, "role")) == "router" ? "" : *other;
  }

  bool may_truncate() const override { return false; }
  std::optional<size_t> slots() const override { return m_slots; }
  const Connection* priming_connection() const override { return &m_connection; }

 private:
  size_t m_slots;
  Connection m_connection;
  ModelNames m_names;
};

std::string percent_encoded(std::string_view text) {
  return join(text, "", [](char byte) {
    return is_ascii_alphanumeric(byte) || contains("-._/", {&byte, 1})
               ? std::string(1, byte)
               : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  });
}

/// Null if `props` are not llama-server's.
std::unique_ptr<Dialect> llama_dialect_for(const Json& props, std::string model, const Connection& connection) {
  if (!props.contains("default_generation_settings")) {
    return nullptr;
  }
  const ModelNames names = model_names_in(props);
  for (const std::string& name : names) {
    model = model.empty() ? name : model;
  }
  const int64_t context =
      usable_context(connection.endpoint(), integer_of(member(member(props, "default_generation_settings"), "n_ctx")));
  const auto slots = std::clamp<int64_t>(integer_of(member(props, "total_slots")), 1, k_most_slots);
  return std::make_unique<LlamaDialect>(model, context > 0 ? context : k_assumed_context, slots, connection, names);
}

/// llama-server as a router passes every route on to the model that a request names.
Probe probe_router(const Connection& connection, const Cancellation& cancellation) {
  const Connection patient = connection.to_model();
  return connection.ask("/v1/models", {}, cancellation)
      .and_then([&](const Json& list) { return choose_model(connection.endpoint(), member(list, "data"), "id"); })
      .and_then([&](const std::string& model) {
        return patient.ask("/props?model=" + percent_encoded(model), {}, cancellation).map([&](const Json& props) {
          return llama_dialect_for(props, model, patient);
        });
      });
}

/// llama-swap passes on only some routes by the model's name, and all under /upstream. It may run other servers too.
Probe probe_llama_swap(const Connection& connection, const Cancellation& cancellation) {
  const Json list = connection.ask("/v1/models", {}, cancellation).value_or(Json());
  if (text_of(member(first_item(member(list, "data")), "owned_by")) != "llama-swap") {
    return nullptr;
  }
  return choose_model(connection.endpoint(), member(list, "data"), "id").and_then([&](const std::string& model) {
    const Connection upstream = connection.to_model("/upstream/" + percent_encoded(model));
    Attempt<Json> props = connection.to_model().ask("/props?model=" + percent_encoded(model), {}, cancellation);
    if (!props && props.error().status == 404) {
      props = upstream.ask("/props", {}, cancellation);  // older versions have only this
    }
    return props ? Probe(llama_dialect_for(*props, model, upstream)) : other_kind_or(props.error());
  });
}

}  // namespace

Probe probe_llama(const Connection& connection, const Cancellation& cancellation) {
  const Attempt<Json> props = connection.ask("/props", {}, cancellation);
  if (!props) {
    return props.error().kind == Failure::Kind::rejected ? probe_llama_swap(connection, cancellation)
                                                         : tl::unexpected(props.error());
  }
  if (text_of(member(*props, "role")) == "router") {
    return probe_router(connection, cancellation);
  }
  return llama_dialect_for(*props, connection.endpoint().model, connection);
}

}  // namespace tomeglot
