#include <algorithm>

#include "llm/http.hpp"
#include "rig/doctor/each_group.hpp"
#include "rig/plan/fitting.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

constexpr Seconds k_server_patience{20};
constexpr int64_t k_usual_chunk_tokens = 2400;

std::optional<Advice> refusal(const std::string& url, const Attempt<HttpResponse>& response) {
  if (!response) {
    const bool is_silent = response.error().kind == Failure::Kind::cancelled;
    return Advice{
        "unreachable", Severity::fault,
        fmt::format("{} does not answer: {}", url, is_silent ? "it was silent for 20 s" : response.error().message),
        "Start it. To be reached from another machine, it needs --host 0.0.0.0."};
  }
  if (response->status == 401 || response->status == 403) {
    return Advice{"wrong-key", Severity::fault, fmt::format("{} does not accept the key, or wants one.", url),
                  "Set TOMEGLOT_TRANSLATOR_KEY or TOMEGLOT_PROOFREADER_KEY."};
  }
  if (response->status == 503) {
    return Advice{"loading", Severity::note, fmt::format("{} is still loading its model.", url),
                  "Ask again when it is up."};
  }
  return std::nullopt;
}

void examine_model(const Endpoint& endpoint, int64_t context, std::vector<Advice>& advice) {
  const Json models = get_json(endpoint.url + "/v1/models", endpoint.key, k_server_patience);
  const Json& facts = member(first_item(member(models, "data")), "meta");
  const int64_t trained = integer_of(member(facts, "n_ctx_train"));
  constexpr int64_t k_enough = context_for(k_usual_chunk_tokens, 0);
  if (context < (trained > 0 ? std::min(k_enough, trained) : k_enough)) {
    advice.push_back(
        {"small-context", Severity::slow,
         fmt::format("{} has a context of {} tokens, so the book goes in smaller chunks, each with its own "
                     "instructions to read.",
                     endpoint.url, context),
         fmt::format("Start it with a --ctx-size of {} or more for each slot of --parallel.", k_enough)});
  }
  const auto weights = static_cast<double>(integer_of(member(facts, "n_params")));
  const double bits = 8 * static_cast<double>(integer_of(member(facts, "size"))) / std::max(weights, 1.0);
  if (bits > 0 && bits < 4) {
    advice.push_back(below_q4(fmt::format("The model at {} has {:.1f} bits a weight.", endpoint.url, bits)));
  }
}

}  // namespace

std::vector<Advice> examine_server(const Endpoint& endpoint) {
  const auto response = get_page(endpoint.url + "/props", endpoint.key, k_server_patience);
  if (const auto refused = refusal(endpoint.url, response)) {
    return {*refused};
  }
  const Json properties = parse_json(response->body);
  const int64_t context = integer_of(member(member(properties, "default_generation_settings"), "n_ctx"));
  if (context == 0) {
    return {{"not-llama-server", Severity::note,
             fmt::format("{} answers, but not as a llama-server with one model does, so it was not examined.",
                         endpoint.url),
             "'tomeglot translate' can still use it if it is Ollama or compatible with OpenAI."}};
  }
  std::vector<Advice> advice;
  examine_model(endpoint, context, advice);
  const bool has_one_slot = integer_of(member(properties, "total_slots")) <= 1;
  if (has_one_slot) {
    advice.push_back(
        {"one-slot", Severity::slow,
         fmt::format("{} has one slot. Most GPUs write twice as much with four or more.", endpoint.url),
         "'tomeglot rig plan' on that machine prints the flags, and 'tomeglot rig bench' shows the gain."});
  }
  // /props says "none" even while MTP is on.
  const Json slots = get_json(endpoint.url + "/slots", endpoint.key, k_server_patience);
  if (has_one_slot && member(first_item(slots), "speculative") == false) {
    advice.push_back({"mtp-off", Severity::note, fmt::format("{} does not draft tokens.", endpoint.url),
                      "If its model has an MTP head, 'tomeglot rig plan' on that machine prints the flags."});
  }
  return advice;
}

}  // namespace tomeglot
