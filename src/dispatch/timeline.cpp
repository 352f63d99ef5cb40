#include "dispatch/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr char k_timeline_file[] = "timeline.jsonl";

std::string roles_of(const Server& server) {
  std::set<Role> roles;
  for (const auto& [route, binding] : server.bindings) {
    roles.insert(route.role);
  }
  return roles.size() > 1 ? "translator and proofreader" : std::string(k_roles[*roles.begin()]);
}

std::optional<Span> read_span(const Json& line, const std::vector<Timeline::Row>& servers) {
  constexpr double k_largest = 1e9;
  const auto real = [&](std::string_view name) {
    return member(line, name).is_number() ? std::clamp(member(line, name).get<double>(), 0.0, k_largest) : 0;
  };
  const auto whole = [&](std::string_view name) { return static_cast<int>(real(name)); };
  const auto stage = k_stages.parse(text_of(member(line, "stage")));
  const auto ending = k_endings.parse(text_of(member(line, "ending")));
  const size_t server = whole("server");
  const size_t slot = whole("slot");
  if (!stage || !ending || server >= servers.size() || slot >= servers[server].most_slots) {
    return std::nullopt;
  }
  const Usage usage{whole("prompt_tokens"),  whole("cached_tokens"),   whole("reply_tokens"), real("seconds"),
                    whole("drafted_tokens"), whole("accepted_tokens"), real("cost")};
  return Span{server,  slot,          *stage, whole("chapter"), whole("chunk"), member(line, "retry") == true,
              *ending, real("start"), usage,  real("gain")};
}

}  // namespace

std::optional<Timeline> read_timeline(const fs::path& project) {
  const fs::path file = project / k_timeline_file;
  const std::string text = fs::exists(file) ? read_file(file, 256 * k_mebibyte) : "";
  Timeline timeline;
  for (const std::string_view written : split_lines(text)) {
    const Json line = parse_json(written);
    if (timeline.servers.empty()) {
      timeline.started = integer_of(member(line, "started"));
      for (const Json& server : member(line, "servers")) {
        const auto count = [&](std::string_view key) {
          return static_cast<size_t>(std::clamp<int64_t>(integer_of(member(server, key)), 1, k_most_slots));
        };
        timeline.servers.push_back({text_of(member(server, "server")), text_of(member(server, "role")), count("slots"),
                                    std::max(count("slots"), count("most_slots"))});
      }
    } else if (const auto span = read_span(line, timeline.servers)) {
      timeline.spans.push_back(*span);
      size_t& slots = timeline.servers[span->server].slots;
      slots = std::max(slots, span->slot + 1);
    }
  }
  return timeline.spans.empty() ? std::nullopt : std::optional(std::move(timeline));
}

TimelineFile::TimelineFile(const fs::path& project) : m_file(project / k_timeline_file) {}

void TimelineFile::begin(const std::vector<Server>& servers) {
  if (m_origin) {
    return;
  }
  Json head = {{"started", std::chrono::system_clock::to_time_t(std::chrono::system_clock::now())}};
  for (const Server& server : servers) {
    head["servers"].push_back({{"server", server.name}, {"role", roles_of(server)}, {"slots", server.slots}});
    if (server.slot_search) {
      head["servers"].back()["most_slots"] = SlotSearch::k_most;
    }
  }
  fs::remove(m_file);
  append_to_file(m_file, to_text(head) + "\n");
  m_origin = Clock::now();
}

void TimelineFile::add(Span span, Clock::time_point start) const {
  const auto rounded = [](double seconds) { return std::round(seconds * 1e4) / 1e4; };
  span.start = Seconds(start - m_origin.value_or(start)).count();
  const Usage& usage = span.usage;
  const Json line = {{"server", span.server},
                     {"slot", span.slot},
                     {"stage", k_stages[span.stage]},
                     {"chapter", span.chapter},
                     {"chunk", span.chunk},
                     {"retry", span.is_retry},
                     {"ending", k_endings[span.ending]},
                     {"start", rounded(std::max(span.start, 0.0))},  // another book's may be older than this run
                     {"seconds", rounded(usage.seconds + std::min(span.start, 0.0))},
                     {"prompt_tokens", usage.prompt_tokens},
                     {"cached_tokens", usage.cached_tokens},
                     {"reply_tokens", usage.reply_tokens},
                     {"drafted_tokens", usage.drafted_tokens},
                     {"accepted_tokens", usage.accepted_tokens},
                     {"cost", usage.cost},
                     {"gain", span.gain}};
  append_to_file(m_file, to_text(line) + "\n");
}

}  // namespace tomeglot
