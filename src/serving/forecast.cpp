#include "serving/forecast.hpp"

#include "rig/models/download.hpp"
#include "rig/models/published_shapes.hpp"
#include "rig/plan/speed.hpp"
#include "serving/rig_setup.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

bool knows_all_shapes(const Profile& profile) {
  const auto is_known = [](const ModelSource* source) {
    return source->url.empty() || has_all_shards(source->file) || published_shape(*source);
  };
  return std::ranges::all_of(std::array{&profile.translator.model, &profile.translator.mtp_model,
                                        &profile.proofreader.model, &profile.proofreader.mtp_model},
                             is_known);
}

RigSpeeds speeds_of(const Plan& plan) {
  RigSpeeds speeds;
  for (const Role role : {Role::translator, Role::proofreader}) {
    const ServedRoles other = role == Role::translator ? ServedRoles::proofreader : ServedRoles::translator;
    RigSpeeds::Servers& servers = speeds.of(role) = {.reading = 0, .writing = 0, .count = 0};
    for (const PlannedServer& server : plan.servers) {
      if (server.roles != other) {
        const ExpectedSpeed speed = expected_speed(server.model, server.options);
        ++servers.count;
        servers.reading += (speed.reading - servers.reading) / servers.count;
        servers.writing += (speed.writing - servers.writing) / servers.count;
      }
    }
  }
  const auto is_on_cpu = [](const PlannedServer& server) { return server.options.gpus.empty(); };
  speeds.roles_overlap = !plan.take_turns && plan.servers.front().roles != ServedRoles::both &&
                         !std::ranges::all_of(plan.servers, is_on_cpu);
  return speeds;
}

std::string machine_name_of(const Rig& rig) {
  std::vector<std::string> gpus;
  for (const Gpu& gpu : rig.hardware.gpus) {
    if (std::ranges::any_of(rig.plan.servers, [&](const PlannedServer& server) { return server.uses(gpu); })) {
      gpus.push_back(printable(gpu.name, ""));
    }
  }
  return fmt::format("{} ({}){}{}", rig.hardware.described ? "the described machine" : "this machine",
                     gpus.empty() ? "no GPU" : join(gpus, ", "), rig.profile.name.empty() ? "" : " with the profile ",
                     rig.profile.name);
}

std::string caveat_for(const Rig& rig) {
  const auto knows_gpus = [](const PlannedServer& server) {
    return expected_speed(server.model, server.options).knows_gpus;
  };
  std::string caveat = "This is an estimate, not a measurement: a run may take half as long, or twice as long.";
  if (!std::ranges::all_of(rig.plan.servers, knows_gpus)) {
    caveat += " The GPU's speed is unknown, so a modest one is assumed.";
  }
  if (rig.plan.ram().total() > usable_ram(rig.hardware) ||
      !std::ranges::all_of(rig.plan.servers, &PlannedServer::fits)) {
    caveat += " The models do not fit the memory, so expect much worse: see 'tomeglot rig plan'.";
  }
  return caveat;
}

}  // namespace

void plan_ahead(Rig& rig, const RigSettings& settings) {
  if (rig.plan.servers.empty() && knows_all_shapes(rig.profile)) {
    plan_servers(rig, settings);
  }
}

Forecast forecast_for(const Settings& settings) {
  if (names_a_server(settings) && !settings.rig.hardware) {
    return {
        .caveat =
            "This is an estimate from their owner's figures. For your servers, describe their GPUs with --hardware."};
  }
  Rig rig = survey_rig(settings.rig);
  plan_ahead(rig, settings.rig);
  const Bytes download = names_a_server(settings) ? 0 : sum_of(rig.downloads, [](const ModelSource& source) {
    return std::max<Bytes>(source.size - already_fetched(source.file), 0);
  });
  if (rig.plan.servers.empty()) {
    return {.caveat = "This is an estimate from their owner's figures. One for your machine needs the models' files.",
            .download = download};
  }
  return {speeds_of(rig.plan), machine_name_of(rig), caveat_for(rig), download};
}

}  // namespace tomeglot
