#include "settings/roles.hpp"

#include <algorithm>

#include "llm/url.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

/// The servers of a role, and what they have in common.
struct RoleServers {
  std::vector<std::string> urls;
  Endpoint endpoint;

  bool operator==(const RoleServers&) const = default;
};

/// Rig A's sampling. Its presence penalty stops a list of notes from looping, but mixes alphabets in any stage that
/// copies text, so only the review gets it.
Sampling default_sampling(Route route, bool thinking) {
  Sampling sampling = route.role == Role::translator
                          ? Sampling{.temperature = 0.05, .top_k = 64, .min_p = 0.02, .repeat_last_n = 512}
                          : Sampling{.temperature = 0.2, .top_k = 20, .min_p = 0.05};
  sampling.presence_penalty = route.stage == Stage::review ? 1.5 : 0;
  sampling.temperature = thinking ? 0.6 : sampling.temperature;  // thoughts loop when it is near 0
  return sampling;
}

/// A section with URLs of its own inherits nothing, so a key never goes to a server that it was not set for.
RoleServers read_servers(SettingReader& reader, const std::string& section, RoleServers inherited) {
  std::vector<std::string> urls;
  for (const std::string& written : reader.list(section + "url")) {
    const auto url = normalise_server_url(written);
    if (!url) {
      reader.reject(section + "url", url.error());
    }
    urls.push_back(*url);
  }
  RoleServers servers = urls.empty() || urls == inherited.urls ? std::move(inherited) : RoleServers{urls};
  Endpoint& endpoint = servers.endpoint;
  reader.read(section + "model", endpoint.model);
  reader.read(section + "dialect", endpoint.dialect, k_dialects);
  reader.read(section + "context", endpoint.context, 256, 1e8);
  reader.read(section + "slots", endpoint.slots, 1, k_most_slots);
  reader.read(section + "restart", endpoint.restart);
  reader.read(section + "key", endpoint.key);
  endpoint.key = std::string(trim(endpoint.key));
  if (std::ranges::any_of(endpoint.key, [](unsigned char c) { return c < ' ' || c > '~'; })) {
    reader.reject(section + "key", "a key can hold only printable ASCII characters");
  }
  return servers;
}

void read_request_options(SettingReader& reader, const std::string& section, RequestOptions& request_options) {
  Sampling& sampling = request_options.sampling;
  reader.read(section + "timeout", request_options.timeout, 0.1, 1e6);
  reader.read(section + "thinking_tokens", request_options.thinking_tokens, 4096, 1e6);
  reader.read(section + "temperature", sampling.temperature, 0, 2);
  reader.read(section + "top_k", sampling.top_k, 0, 1e6);
  reader.read(section + "top_p", sampling.top_p, 0, 1);
  reader.read(section + "min_p", sampling.min_p, 0, 1);
  reader.read(section + "repeat_penalty", sampling.repeat_penalty, 0.5, 2);
  reader.read(section + "repeat_last_n", sampling.repeat_last_n, 0, 1e6);
  reader.read(section + "presence_penalty", sampling.presence_penalty, -2, 2);
  reader.read(section + "extra_body", request_options.extra_body);
  if (!request_options.extra_body.empty() && !parse_json(request_options.extra_body).is_object()) {
    reader.reject(section + "extra_body", "expected a table, or a JSON object");
  }
}

RequestOptions read_route_options(SettingReader& reader, Route route, const std::vector<std::string>& sections) {
  RequestOptions request_options;
  for (const std::string& section : sections) {
    reader.read(section + "thinking", request_options.thinking);
  }
  request_options.sampling = default_sampling(route, request_options.thinking);
  for (const std::string& section : sections) {
    read_request_options(reader, section, request_options);
  }
  return request_options;
}

/// Whether one request can stand for both stages. Their penalties differ unasked.
bool asks_proofreading_like_review(const std::vector<Assignment>& assignments) {
  const auto manner_of = [&](Stage stage) {
    std::vector<std::tuple<Endpoint, Sampling, bool, std::string>> manners;
    for (auto [route, endpoint, options] : assignments) {
      options.sampling.presence_penalty = 0;
      if (route.stage == stage) {
        manners.emplace_back(endpoint, options.sampling, options.thinking, options.extra_body);
      }
    }
    return manners;
  };
  return manner_of(Stage::review) == manner_of(Stage::proofread);
}

}  // namespace

Sampling read_role_sampling(SettingReader& reader, Role role) {
  return read_route_options(reader, {Stage::draft, role}, {fmt::format("{}.", k_roles[role])}).sampling;
}

std::vector<Assignment> read_assignments(SettingReader& reader, PipelineOptions& options) {
  // With one URL, that server plays both roles.
  RoleServers translator = read_servers(reader, "translator.", {});
  const RoleServers proofreader = read_servers(reader, "proofreader.", translator);
  translator = translator.urls.empty() ? read_servers(reader, "translator.", proofreader) : translator;
  const RoleServers drafter = read_servers(reader, "stages.draft.", translator);
  options.has_second_model = drafter.urls.empty() || (drafter != proofreader && !proofreader.urls.empty());

  // Every route is read, taken or not, so that a mistake shows whatever the mode.
  std::vector<Assignment> assignments;
  const std::set<Route> taken = options.routes();
  // Servers are listed in this order, and a role's first is the one that drafts.
  auto stages = k_stages.values();
  std::ranges::stable_sort(stages, {},
                           [](Stage stage) { return std::pair(stage != Stage::draft, stage == Stage::glossary); });
  for (const Role role : k_roles.values()) {
    for (const Stage stage : stages) {
      const Route route{stage, role};
      std::vector<std::string> sections{fmt::format("{}.", k_roles[role])};
      RoleServers servers = role == Role::translator ? translator : proofreader;
      if (route != k_fallback) {  // whose point is to differ from the draft
        sections.push_back(fmt::format("stages.{}.", k_stages[stage]));
        servers = read_servers(reader, sections.back(), servers);
      }
      const RequestOptions request_options = read_route_options(reader, route, sections);
      servers.urls.resize(std::max<size_t>(servers.urls.size(), 1));
      for (const std::string& url : taken.contains(route) ? servers.urls : std::vector<std::string>{}) {
        assignments.push_back({route, servers.endpoint, request_options});
        assignments.back().endpoint.url = url;
      }
    }
  }
  options.proofread_in_review = options.proofread_in_review && asks_proofreading_like_review(assignments);
  return assignments;
}

}  // namespace tomeglot
