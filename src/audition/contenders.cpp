#include "audition/contenders.hpp"

#include <algorithm>

#include "llm/url.hpp"
#include "rig/models/model_files.hpp"
#include "serving/rig_setup.hpp"

namespace tomeglot {
namespace {

/// Each stage keeps the sampling of the role that usually has it. `seat` decides which of a rig's servers is started.
Settings with_one_model(Settings settings, Role seat, const std::optional<Endpoint>& endpoint = {}) {
  std::vector<Assignment> assignments;
  for (const Stage stage : k_auditioned_stages) {
    if (const StageRow* row = settings.pipeline.row(stage)) {
      const Assignment& usual = *std::ranges::find(settings.assignments, row->route(), &Assignment::route);
      assignments.push_back({{stage, seat}, endpoint.value_or(usual.endpoint), usual.options});
    }
  }
  settings.assignments = std::move(assignments);
  return settings;
}

Contender from_file(const fs::path& file, Settings settings) {
  for (Assignment& assignment : settings.assignments) {
    assignment.endpoint.url.clear();
  }
  return {path_text(file), path_text(file.filename()), std::move(settings)};
}

/// An MTP file goes with each model that it suits.
std::vector<Contender> models_in_files(const Settings& settings) {
  const std::vector<fs::path>& files = settings.rig.models;
  const std::vector<ModelShape> shapes = transformed(files, read_model);
  std::vector<Contender> contenders;
  for (size_t index = 0; index < files.size(); ++index) {
    if (shapes[index].is_mtp_head() || std::ranges::count(std::span(files).first(index), files[index]) > 0) {
      continue;
    }
    Settings own = with_one_model(settings, Role::translator);
    own.rig.models = {files[index]};
    for (const ModelShape& head : shapes) {
      if (head.is_mtp_head() && drafts_for(head, shapes[index])) {
        own.rig.models.push_back(head.file);
      }
    }
    contenders.push_back(from_file(files[index], std::move(own)));
  }
  if (contenders.empty()) {
    throw InputError("{}: this is only an MTP file. Name its model too, with --model", path_text(files.front()));
  }
  return contenders;
}

std::vector<Contender> models_of_profile(const Settings& settings) {
  const Profile profile = survey_rig(settings.rig).profile;
  std::vector<Contender> contenders{
      from_file(profile.translator.model.file, with_one_model(settings, Role::translator))};
  if (const fs::path& second = profile.proofreader.model.file;
      !second.empty() && second != profile.translator.model.file) {
    contenders.push_back(from_file(second, with_one_model(settings, Role::proofreader)));
  }
  return contenders;
}

std::set<std::string> urls_among(const RawSettings& flags) {
  std::set<std::string> urls;
  for (const auto& [key, setting] : flags) {
    for (const std::string& written : key.ends_with(".url") ? setting.values : std::vector<std::string>{}) {
      urls.insert(normalise_server_url(written).value_or(""));
    }
  }
  return urls;
}

std::vector<Contender> models_on_servers(const ContenderFlags& given) {
  const std::set<std::string> named = urls_among(given.flags);
  size_t rounds = 1;
  for (const auto& [role, names] : given.model_names) {
    rounds = std::max(rounds, names.size());
  }
  std::vector<Contender> contenders;
  std::set<std::pair<std::string, std::string>> seen;
  for (size_t round = 0; round < rounds; ++round) {
    const Settings settings = given.load(round);
    for (const auto& [route, endpoint, options] : settings.assignments) {
      const bool is_wanted = !endpoint.url.empty() && (named.empty() || named.contains(endpoint.url));
      if (is_wanted && seen.emplace(endpoint.url, endpoint.model).second) {
        contenders.push_back({endpoint.url, endpoint.model.empty() ? endpoint.url : endpoint.model,
                              with_one_model(settings, route.role, endpoint)});
      }
    }
  }
  return contenders;
}

}  // namespace

Settings ContenderFlags::load(size_t number) const {
  RawSettings raw = flags;
  raw["mode"] = {{std::string(k_modes[Mode::full])}, "audition"};
  for (const auto& [role, names] : model_names) {
    raw[fmt::format("{}.model", k_roles[role])] = {{names[std::min(number, names.size() - 1)]},
                                                   fmt::format("--{}-model", k_roles[role])};
  }
  return load_settings(std::move(raw), current_environment(), config);
}

std::vector<Contender> list_contenders(const ContenderFlags& given) {
  const Settings settings = given.load();
  if (!given.model_names.empty() && !names_a_server(settings)) {
    throw InputError("--{}-model names a model on a server. Name the server too, or give a file with --model",
                     k_roles[given.model_names.begin()->first]);
  }
  const bool names_files = given.flags.contains("rig.models");
  const bool names_servers = !given.model_names.empty() || !urls_among(given.flags).empty();
  const bool names_rig = names_files || given.flags.contains("rig.profile");
  std::vector<Contender> contenders;
  if (names_rig || !names_a_server(settings)) {
    contenders = settings.rig.models.empty() ? models_of_profile(settings) : models_in_files(settings);
  }
  if (names_servers || !names_rig) {
    std::ranges::move(models_on_servers(given), std::back_inserter(contenders));
  }
  return contenders;
}

}  // namespace tomeglot
