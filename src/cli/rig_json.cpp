#include "cli/rig_json.hpp"

#include "llm/json.hpp"
#include "rig/launch.hpp"

namespace tomeglot {
namespace {

Json machine_json(const Rig& rig) {
  Json cards = Json::array();
  for (const Card& card : rig.hardware.cards) {
    cards.push_back({{"index", card.index}, {"name", card.name}, {"memory", card.memory}, {"used", card.used}});
  }
  return {{"hardware", {{"described", rig.hardware.described}, {"cards", cards}, {"ram", rig.hardware.ram}}},
          {"llama_server", rig.build.found ? Json(rig.build.program.string()) : Json()},
          {"profile", rig.profile.name.empty() ? Json() : Json(rig.profile.name)}};
}

Json use_json(const MemoryUse& use, Bytes room) {
  return {{"weights", use.weights}, {"cache", use.cache},   {"state", use.state}, {"buffers", use.work},
          {"prompts", use.saved},   {"total", use.total()}, {"available", room}};
}

Json server_json(const PlannedServer& server, const Rig& rig) {
  Json cards = Json::array();
  for (size_t card = 0; card < server.room.size(); ++card) {
    cards.push_back({{"index", server.options.cards[card].index}});
    cards.back().update(use_json(server.memory.cards[card], server.room[card]));
  }
  Json reasons = Json::array();
  auto flags = spell_options(server.options, rig.build);
  for (const auto& [topic, reason] : server.reasons) {
    reasons.push_back({{"topic", k_topics[topic]}, {"arguments", flags[topic]}, {"reason", reason}});
  }
  const Launch launch = make_launch(server.options, rig.build);
  return {{"role", k_duties[server.duty]},
          {"command", shell_line(launch)},
          {"program", launch.program.string()},
          {"arguments", launch.arguments},
          {"environment", without_key(launch).environment},
          {"fits", server.fits()},
          {"memory", {{"cards", cards}, {"ram", use_json(server.memory.ram, usable_ram(rig.hardware))}}},
          {"reasons", reasons}};
}

}  // namespace

std::string plan_json(const Rig& rig) {
  Json json = machine_json(rig);
  json["take_turns"] = rig.plan.take_turns;
  json["servers"] = json["downloads"] = Json::array();
  for (const PlannedServer& server : rig.plan.servers) {
    json["servers"].push_back(server_json(server, rig));
  }
  for (const ModelSource& file : rig.downloads) {
    json["downloads"].push_back({{"url", file.url}, {"file", file.file.string()}, {"size", file.size}});
  }
  json["warnings"] = rig.plan.warnings;
  return to_text(json, 2) + '\n';
}

std::string doctor_json(const Rig* rig, const std::vector<Advice>& advice) {
  Json json = rig != nullptr ? machine_json(*rig) : Json::object();
  json["findings"] = Json::array();
  for (const Advice& each : advice) {
    json["findings"].push_back({{"kind", each.kind},
                                {"severity", k_severities[each.severity]},
                                {"problem", each.problem},
                                {"remedy", each.remedy}});
  }
  return to_text(json, 2) + '\n';
}

std::string profiles_json(const std::vector<Profile>& profiles) {
  Json json = Json::array();
  for (const Profile& profile : profiles) {
    json.push_back({{"name", profile.name}, {"description", profile.description}, {"size", profile.download_size()}});
  }
  return to_text({{"profiles", json}}, 2) + '\n';
}

}  // namespace tomeglot
