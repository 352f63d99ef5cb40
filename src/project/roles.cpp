#include "project/roles.hpp"

#include <algorithm>

#include "llm/json.hpp"
#include "llm/url.hpp"

namespace tomeglot {
namespace {

/// The servers of a role, and what they have in common.
struct Post {
  std::vector<std::string> urls;
  Endpoint endpoint;

  bool operator==(const Post&) const = default;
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
Post read_post(SettingReader& reader, const std::string& section, Post inherited) {
  std::vector<std::string> urls;
  for (const std::string& written : reader.list(section + "url")) {
    const auto url = normalise_server_url(written);
    if (!url) {
      reader.reject(section + "url", url.error());
    }
    urls.push_back(*url);
  }
  Post post = urls.empty() || urls == inherited.urls ? std::move(inherited) : Post{urls};
  Endpoint& endpoint = post.endpoint;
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
  return post;
}

void read_manner(SettingReader& reader, const std::string& section, Manner& manner) {
  Sampling& sampling = manner.sampling;
  reader.read(section + "timeout", manner.timeout, 0.1, 1e6);
  reader.read(section + "thinking_tokens", manner.thinking_tokens, 4096, 1e6);
  reader.read(section + "temperature", sampling.temperature, 0, 2);
  reader.read(section + "top_k", sampling.top_k, 0, 1e6);
  reader.read(section + "top_p", sampling.top_p, 0, 1);
  reader.read(section + "min_p", sampling.min_p, 0, 1);
  reader.read(section + "repeat_penalty", sampling.repeat_penalty, 0.5, 2);
  reader.read(section + "repeat_last_n", sampling.repeat_last_n, 0, 1e6);
  reader.read(section + "presence_penalty", sampling.presence_penalty, -2, 2);
  reader.read(section + "extra_body", manner.extra_body);
  if (!manner.extra_body.empty() && !parse_json(manner.extra_body).is_object()) {
    reader.reject(section + "extra_body", "expected a table, or a JSON object");
  }
}

Manner read_route_manner(SettingReader& reader, Route route, const std::vector<std::string>& sections) {
  Manner manner;
  for (const std::string& section : sections) {
    reader.read(section + "thinking", manner.thinking);
  }
  manner.sampling = default_sampling(route, manner.thinking);
  for (const std::string& section : sections) {
    read_manner(reader, section, manner);
  }
  return manner;
}

}  // namespace

Sampling read_role_sampling(SettingReader& reader, Role role) {
  return read_route_manner(reader, {Stage::draft, role}, {fmt::format("{}.", k_roles[role])}).sampling;
}

std::vector<Assignment> read_assignments(SettingReader& reader, PipelineOptions& options) {
  // With one URL, that server plays both roles.
  Post translator = read_post(reader, "translator.", {});
  const Post proofreader = read_post(reader, "proofreader.", translator);
  translator = translator.urls.empty() ? read_post(reader, "translator.", proofreader) : translator;
  const Post drafter = read_post(reader, "stages.draft.", translator);
  options.has_second_model = drafter.urls.empty() || (drafter != proofreader && !proofreader.urls.empty());

  // Every route is read, taken or not, so that a mistake shows whatever the mode.
  std::vector<Assignment> assignments;
  const std::vector<Route> taken = options.routes();
  for (const Role role : {Role::translator, Role::proofreader}) {
    for (const Stage stage :
         {Stage::draft, Stage::summary, Stage::review, Stage::correct, Stage::proofread, Stage::glossary}) {
      const Route route{stage, role};
      std::vector<std::string> sections{fmt::format("{}.", k_roles[role])};
      Post post = role == Role::translator ? translator : proofreader;
      if (route != k_fallback) {  // whose point is to differ from the draft
        sections.push_back(fmt::format("stages.{}.", k_stages[stage]));
        post = read_post(reader, sections.back(), post);
      }
      const Manner manner = read_route_manner(reader, route, sections);
      post.urls.resize(std::max<size_t>(post.urls.size(), 1));
      for (const std::string& url : std::ranges::count(taken, route) > 0 ? post.urls : std::vector<std::string>{}) {
        assignments.push_back({route, post.endpoint, manner});
        assignments.back().endpoint.url = url;
      }
    }
  }
  return assignments;
}

}  // namespace tomeglot
