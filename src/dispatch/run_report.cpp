#include "dispatch/run_report.hpp"

#include <algorithm>

#include "util/json.hpp"

namespace tomeglot {
namespace {

Json cost_json(double cost) {
  return cost > 0 ? Json(cost) : Json();
}

Json with_sum(Json json, const RunReport::Sum& sum) {
  const Usage& usage = sum.usage;
  json.update({{"requests", sum.requests},
               {"retries", sum.retries},
               {"broken_off", sum.broken_off},
               {"prompt_tokens", usage.prompt_tokens},
               {"cached_tokens", usage.cached_tokens},
               {"reply_tokens", usage.reply_tokens},
               {"drafted_tokens", usage.drafted_tokens},
               {"accepted_tokens", usage.accepted_tokens},
               {"seconds", usage.seconds},
               {"cost", cost_json(usage.cost)}});
  return json;
}

Json stages_json(const std::map<Stage, RunReport::Sum>& stages, const std::function<double(Stage)>& idle_before) {
  return array_of(stages, [&](const auto& each) {
    return with_sum({{"stage", k_stages[each.first]}, {"idle_seconds", idle_before(each.first)}}, each.second);
  });
}

}  // namespace

void RunReport::Sum::add(const Span& span) {
  ++requests;
  retries += span.is_retry ? 1 : 0;
  broken_off += span.ending == Ending::broken_off ? 1 : 0;
  usage += span.usage;
}

double RunReport::books_per_day() const {
  return seconds > 0 ? share_done * Seconds(std::chrono::days(1)).count() / seconds : 0;
}

double RunReport::cost() const {
  return sum_of(servers, [](const Load& server) { return server.sum.usage.cost; });
}

double RunReport::idle_before(Stage stage) const {
  return sum_of(servers, [&](const Load& server) { return look_up(server.idle_before, stage).value_or(0); });
}

std::optional<RunReport> read_run_report(const fs::path& project) {
  auto timeline = read_timeline(project);
  if (!timeline) {
    return std::nullopt;
  }
  RunReport report{.timeline = std::move(*timeline)};
  std::vector<Span>& spans = report.timeline.spans;
  std::ranges::stable_sort(spans, {}, &Span::start);
  report.seconds = std::ranges::max_element(spans, {}, &Span::end)->end();
  report.servers.resize(report.timeline.servers.size(), {.idle_seconds = report.seconds});

  std::map<std::pair<size_t, size_t>, double> free_since;
  for (const Span& span : spans) {
    RunReport::Load& load = report.servers[span.server];
    const auto slots = static_cast<double>(report.timeline.servers[span.server].slots);
    const double waited = span.start - std::exchange(free_since[{span.server, span.slot}], span.end());
    load.idle_seconds = std::max(load.idle_seconds - span.usage.seconds / slots, 0.0);
    if (span.ending != Ending::other_book) {
      load.idle_before[span.stage] += std::max(waited, 0.0) / slots;
      load.sum.add(span);
      load.stages[span.stage].add(span);
      report.stages[span.stage].add(span);
      report.share_done += span.gain;
    }
  }
  return report;
}

std::string run_report_json(const RunReport& report) {
  Json json = {{"started", report.timeline.started},
               {"seconds", report.seconds},
               {"share_done", report.share_done},
               {"books_per_day", report.books_per_day()},
               {"cost", cost_json(report.cost())},
               {"stages", stages_json(report.stages, [&](Stage stage) { return report.idle_before(stage); })}};
  for (size_t index = 0; index < report.servers.size(); ++index) {
    const auto& [server, role, slots, most_slots] = report.timeline.servers[index];
    const RunReport::Load& load = report.servers[index];
    Json entry =
        with_sum({{"server", server}, {"role", role}, {"slots", slots}, {"idle_seconds", load.idle_seconds}}, load.sum);
    entry["stages"] = stages_json(load.stages, [&](Stage stage) { return load.idle_before.at(stage); });
    json["servers"].push_back(std::move(entry));
  }
  return to_text(json);
}

}  // namespace tomeglot
