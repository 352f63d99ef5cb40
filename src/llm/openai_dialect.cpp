#include <algorithm>

#include "llm/dialect.hpp"
#include "llm/tokens.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// vLLM, LM Studio and hosted APIs. Some refuse any field that they do not know, so only standard ones are sent.
class OpenAiDialect : public Dialect {
 public:
  /// A `context` of 0 is one that nobody has told us.
  OpenAiDialect(std::string model, int64_t context, std::string prefix, bool takes_template_arguments)
      : Dialect(std::move(model), context > 0 ? context : k_assumed_context),
        m_knows_context(context > 0),
        m_prefix(std::move(prefix)),
        m_takes_template_arguments(takes_template_arguments) {}

  std::string chat_path() const override { return m_prefix + "/chat/completions"; }

  Json chat_body(const ChatRequest& request) const override {
    Json body = openai_chat_body(request, model(), allowance_for(request));
    const Json sampling = sampling_fields(request);
    for (const char* name : {"temperature", "top_p", "presence_penalty", "seed"}) {
      body[name] = sampling[name];
    }
    if (m_takes_template_arguments) {
      body["chat_template_kwargs"] = {{"enable_thinking", request.options.thinking}};
    }
    return body;
  }

  StreamEvent read_event(const Json& event) const override { return read_openai_event(event); }

  bool is_of_known_kind() const override { return false; }

 private:
  /// vLLM refuses a request whose prompt and allowance together exceed the context. A mere guess at the context does
  /// not take the room for thoughts away.
  size_t allowance_for(const ChatRequest& request) const {
    const auto prompt = static_cast<size_t>(1.25 * (estimate_tokens(request.system) + estimate_tokens(request.user)));
    const size_t room = std::max(context() - std::min(prompt, context()), context() / 8);
    const bool is_for_thoughts = request.allowance() > request.reply_tokens;
    return is_for_thoughts && !m_knows_context ? request.allowance() : std::min(request.allowance(), room);
  }

  bool m_knows_context;
  std::string m_prefix;
  bool m_takes_template_arguments;
};

Json facts_about(const std::string& model, const Json& offered) {
  const auto found =
      std::ranges::find_if(offered, [&](const Json& item) { return text_of(member(item, "id")) == model; });
  return found == offered.end() ? Json() : *found;
}

/// LM Studio's own list says which models chat, and which are loaded. Those that are loaded stand for all, if any is.
Json lm_studio_models(const Connection& connection, const Cancellation& cancellation) {
  const Json list = connection.ask("/api/v0/models", {}, cancellation).value_or(Json());
  Json all = Json::array();
  Json loaded = Json::array();
  for (const Json& model : member(list, "data")) {
    if (text_of(member(model, "type")) != "embeddings") {
      (text_of(member(model, "state")) == "loaded" ? loaded : all).push_back(model);
    }
  }
  return loaded.empty() ? all : loaded;
}

/// LM Studio loads a model on the first request, often with a small context, and only then tells its size.
Probe probe_lm_studio(const Connection& connection, const Json& offered, const Cancellation& cancellation) {
  const Json own_list = lm_studio_models(connection, cancellation);
  const auto model = choose_model(connection.endpoint(), own_list.empty() ? offered : own_list, "id");
  if (!model) {
    return tl::unexpected(model.error());
  }
  int64_t context = integer_of(member(facts_about(*model, own_list), "loaded_context_length"));
  if (context == 0) {
    const Json greeting = {
        {"model", *model}, {"messages", Json::array({{{"role", "user"}, {"content", "Hello"}}})}, {"max_tokens", 1}};
    const auto loaded =
        connection.to_model().ask("/v1/chat/completions", greeting, cancellation, {"X-Tomeglot-Stage: trial"});
    if (!loaded) {
      return tl::unexpected(loaded.error());
    }
    context =
        integer_of(member(facts_about(*model, lm_studio_models(connection, cancellation)), "loaded_context_length"));
  }
  return std::make_unique<OpenAiDialect>(*model, usable_context(connection.endpoint(), context), "/v1", false);
}

}  // namespace

Json openai_chat_body(const ChatRequest& request, const std::string& model, size_t allowance) {
  const RequestForm& form = request.options.form;
  Json body = {{"messages", chat_messages(request)},
               {"stream", true},
               {"stream_options", {{"include_usage", true}}},
               {form.refuses("max_tokens") ? "max_completion_tokens" : "max_tokens", allowance}};
  if (!model.empty()) {
    body["model"] = model;
  }
  if (!request.schema.empty() && !form.refuses("json_schema")) {
    body["response_format"] = {{"type", "json_schema"},
                               {"json_schema", {{"name", request.stage}, {"schema", parse_json(request.schema)}}}};
  } else if (!request.schema.empty() && !form.refuses("json_object")) {
    body["response_format"] = {{"type", "json_object"}};
  }
  return body;
}

StreamEvent read_openai_event(const Json& event) {
  const Json& choice = first_item(member(event, "choices"));
  const Json& delta = member(choice, choice.contains("delta") ? "delta" : "message");
  const Json& usage = member(event, "usage");
  const std::string reasoning = text_of(member(delta, "reasoning"));
  const int64_t read = integer_of(member(usage, "prompt_tokens"));
  const int64_t shown = integer_of(member(usage, "completion_tokens"));
  // Gemini counts thoughts in the total alone.
  const int64_t written =
      std::max(shown, read > 0 ? std::max(integer_of(member(usage, "total_tokens")), read) - read : 0);
  const Json& cost = member(usage, "cost");
  return {.content = text_of(member(delta, "content")),
          .thoughts = reasoning.empty() ? text_of(member(delta, "reasoning_content")) : reasoning,
          .finish_reason = text_of(member(choice, "finish_reason")),
          .model = text_of(member(event, "model")),
          .prompt_progress = integer_of(member(member(event, "prompt_progress"), "processed")),
          .reports_thinking =
              written > shown || integer_of(member(member(usage, "completion_tokens_details"), "reasoning_tokens")) > 0,
          .usage = {.prompt_tokens = read,
                    .cached_tokens = integer_of(member(member(usage, "prompt_tokens_details"), "cached_tokens")),
                    .reply_tokens = written,
                    .drafted_tokens = integer_of(member(member(event, "timings"), "draft_n")),
                    .accepted_tokens = integer_of(member(member(event, "timings"), "draft_n_accepted")),
                    .cost = cost.is_number() ? std::clamp(cost.get<double>(), 0.0, 1e9) : 0}};
}

Probe probe_openai(const Connection& connection, const Cancellation& cancellation) {
  // Most bases end in /v1. A server that lists no models may still chat, which the trial will show.
  std::string prefix = "/v1";
  Attempt<Json> list = connection.ask("/v1/models", {}, cancellation);
  if (!list && list.error().kind != Failure::Kind::rejected) {
    return tl::unexpected(list.error());
  }
  if (!list) {
    list = connection.ask("/models", {}, cancellation).value_or(Json());
    prefix = list->contains("data") ? "" : prefix;
  }
  const Json& offered = member(*list, "data");
  if (text_of(member(first_item(offered), "owned_by")) == "organization_owner") {
    return probe_lm_studio(connection, offered, cancellation);
  }
  const auto model = choose_model(connection.endpoint(), offered, "id");
  if (!model) {
    return tl::unexpected(model.error());
  }
  const Json facts = facts_about(*model, offered);
  int64_t context = connection.endpoint().context;
  for (const char* name : {"max_model_len", "context_length"}) {
    context = context > 0 ? context : integer_of(member(facts, name));
  }
  return std::make_unique<OpenAiDialect>(
      *model, context, prefix, is_one_of(text_of(member(facts, "owned_by")), "vllm sglang llamacpp llama-swap"));
}

}  // namespace tomeglot
