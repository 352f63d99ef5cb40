#include "review/engines.hpp"

#include "llm/http.hpp"
#include "llm/url.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_usual_servers = "127.0.0.1:11434,127.0.0.1:1234,127.0.0.1:8080";

/// Null if there is no such page. No key is sent: nobody has said that this server may have it.
Json glance_at(const std::string& url) {
  return get_json(url, "", Seconds(2));
}

/// Nothing if no model server answers there.
std::optional<FoundServer> look_at_server(const std::string& url) {
  const Json tags = glance_at(url + "/api/tags");
  const bool is_ollama = member(tags, "models").is_array() && glance_at(url + "/api/version").contains("version");
  const Json offered = is_ollama ? member(tags, "models") : member(glance_at(url + "/v1/models"), "data");
  if (!offered.is_array()) {
    return std::nullopt;
  }
  FoundServer server{url, is_ollama ? "Ollama" : "OpenAI-compatible server"};
  if (!is_ollama && glance_at(url + "/props").contains("default_generation_settings")) {
    server.kind = "llama-server";
  } else if (!is_ollama && member(glance_at(url + "/api/v0/models"), "data").is_array()) {
    server.kind = "LM Studio";
  }
  for (const Json& model : offered) {
    // Both Ollama and LM Studio list models that only make embeddings.
    if (std::string name = text_of(member(model, is_ollama ? "name" : "id")); !contains(name, "embed")) {
      server.models.push_back(std::move(name));
    }
  }
  return server;
}

}  // namespace

Settings GivenSettings::load() const {
  return load_settings(flags, current_environment(), config, remembered);
}

GivenSettings GivenSettings::with(const EngineChoice& engine) const {
  GivenSettings given = *this;
  for (const auto& [role, server] :
       {std::pair("translator", engine.translator), std::pair("proofreader", engine.proofreader)}) {
    for (const auto& [name, value] :
         {std::pair("url", server.url), std::pair("model", server.model), std::pair("key", server.key)}) {
      if (!value.empty()) {
        given.flags[fmt::format("{}.{}", role, name)] = {{value}, "the chosen model"};
      }
    }
  }
  if (engine.on_cpu) {
    given.flags["rig.profile"] = {{"cpu"}, "the chosen model"};
  }
  return given;
}

std::vector<FoundServer> find_running_servers() {
  const std::string listed = current_environment()["TOMEGLOT_REVIEW_SERVERS"];
  std::vector<FoundServer> servers;
  if (listed == "none") {
    return servers;
  }
  for (const std::string_view address : split(listed.empty() ? k_usual_servers : listed, ',')) {
    const auto url = normalise_server_url(trim(address));
    if (!url) {
      throw InputError("TOMEGLOT_REVIEW_SERVERS: {}", url.error());
    }
    if (auto server = look_at_server(*url)) {
      servers.push_back(std::move(*server));
    }
  }
  return servers;
}

}  // namespace tomeglot
