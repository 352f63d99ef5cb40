#include "serving/rig_plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "platform/system.hpp"
#include "rig/models/model_files.hpp"
#include "rig/plan/addon.hpp"
#include "rig/plan/option_table.hpp"
#include "rig/tune/slot_trial.hpp"
#include "serving/server_install.hpp"
#include "settings/profiles.hpp"
#include "util/hash.hpp"

namespace tomeglot {
namespace {

/// Tells the MTP files among `files` from the models by what is in them, and gives each to the model that it suits.
void take_models(const std::vector<fs::path>& files, Profile& profile) {
  std::vector<ModelShape> heads;
  std::vector<std::pair<fs::path, std::optional<ModelShape>>> models;
  for (const fs::path& file : files) {
    if (auto shape = try_reading_model(file); shape && shape->is_mtp_head()) {
      heads.push_back(*shape);
    } else {
      models.emplace_back(file, shape);
    }
  }
  if (models.empty() || models.size() > 2) {
    throw InputError("--model: expected the translator's model and, if you like, the proofreader's, but {}",
                     models.empty() ? "got only an MTP file" : fmt::format("got {} models", models.size()));
  }
  models.resize(2);
  for (size_t index = 0; index < models.size(); ++index) {
    ServerChoices& choices = index == 0 ? profile.translator : profile.proofreader;
    const auto& [file, shape] = models[index];
    const auto head = std::ranges::find_if(heads, [&, &model = shape](const ModelShape& each) {
      return model && (drafts_for(each, *model) || models[1].first.empty());
    });
    choices.model = {file};
    if (head != heads.end()) {
      choices.mtp_model = {head->file};
    } else if (!choices.mtp_model.url.empty()) {  // a profile's, for the profile's model
      choices.mtp_model = {};
      choices.seeks_mtp_model = true;
    }
  }
}

void add_downloads(const ModelSource& source, std::vector<ModelSource>& downloads) {
  const std::vector<fs::path> files = shards_of(source.file);
  const std::vector<fs::path> urls = shards_of(to_path(source.url));
  const std::vector<fs::path> paths = shards_of(to_path(source.path));
  for (size_t index = 0; index < files.size() && !source.url.empty(); ++index) {
    if (!fs::exists(files[index]) && std::ranges::count(downloads, files[index], &ModelSource::file) == 0) {
      downloads.push_back({files[index], path_text(urls.at(index)), source.size / std::ssize(files), source.repository,
                           source.revision, path_text(paths.at(index)), index == 0 ? source.remark : ""});
    }
  }
}

void add_warnings(Rig& rig, const RigSettings& settings) {
  std::vector<std::string>& warnings = rig.plan.warnings;
  for (const PlannedServer& server : rig.plan.originals()) {
    if (!server.model.head_fault.empty()) {
      warnings.push_back(fmt::format("the {} runs without MTP: {}", server.name(), server.model.head_fault));
    }
    if (server.options.n_cpu_moe > 0 && !rig.build.accepts("--n-cpu-moe")) {
      warnings.push_back(
          fmt::format("the {} needs --n-cpu-moe, which this llama-server is too old for", server.name()));
    }
    if (server.options.cache_type != CacheType::f16 && !server.model.main.can_quantize_cache()) {
      warnings.push_back(fmt::format("the {}'s model can only have an f16 cache", server.name()));
    }
  }
  if (settings.key.empty() && !settings.host.starts_with("127.") && !is_one_of(settings.host, "localhost ::1")) {
    warnings.push_back(fmt::format("anyone who can reach {} can use the servers. Set TOMEGLOT_RIG_KEY", settings.host));
  }
}

void consider_addon(PlannedServer& server, Rig& rig, const RigSettings& settings) {
  const ServerChoices& choices = rig.profile.choices_for(server.roles);
  const fs::path library = settings.addon_library.empty() ? find_addon() : absolute_path(settings.addon_library);
  server.options.mtp_window = choices.mtp_window.value_or(0);
  std::string& reason = server.reasons[Topic::addon];
  if (!choices.addon.value_or(true)) {
    reason = "No add-on, as the profile or your settings say.";
  } else if (runs_on_windows()) {
    reason = "No add-on: it is for Linux.";
  } else if (rig.hardware.described || !rig.build.found) {
    reason = "No add-on: its self-test needs the machine and its llama-server.";
  } else if (const auto tried = try_addon(server, rig.build, library); !tried) {
    reason = fmt::format("No add-on: {}.", tried.error());
    rig.plan.warnings.push_back(fmt::format("the {} runs without the add-on: {}", server.name(), tried.error()));
  }
}

/// What is not tuned, such as the sizes that follow the RAM, stays as it was asked for.
void fix_choices(const PlannedServer& server, ServerChoices& choices) {
  const ServerOptions& options = server.options;
  choices.model = {options.model};
  choices.mtp_model = {options.mtp_model};
  choices.gpus.clear();
  for (const OptionRow& row : option_table()) {
    if (row.is_tuned) {
      row.choose(choices, row.planned(options));
    }
  }
  if (options.gpus.empty()) {
    choices.gpu_layers.reset();
  }
  // A self-test that failed may pass in the next build, so only a measured loss is kept.
  if (options.addon != server.tested_addon) {
    choices.addon = false;
  }
}

}  // namespace

Rig survey_rig(const RigSettings& settings) {
  Rig rig{.hardware = settings.hardware ? *settings.hardware : probe_hardware()};
  rig.build = find_build(settings, rig.hardware);
  if (!rig.hardware.described) {
    match_devices(rig.hardware, rig.build.devices);
  }
  rig.profile = choose_profile(settings, rig.hardware);
  if (!settings.models.empty()) {
    take_models(settings.models, rig.profile);
  }
  if (rig.profile.translator.model.file.empty()) {
    throw InputError("the profile '{}' names no model for the translator. Give one with --model", rig.profile.name);
  }
  for (ServerChoices* choices : {&rig.profile.translator, &rig.profile.proofreader}) {
    for (ModelSource* source : {&choices->model, &choices->mtp_model}) {
      use_local_copy(*source, settings.store);
      add_downloads(*source, rig.downloads);
    }
  }
  return rig;
}

void plan_servers(Rig& rig, const RigSettings& settings) {
  const Profile& profile = rig.profile;
  std::vector<ServerRequest> requests;
  const auto request = [&](ServedRoles roles) {
    const ServerChoices& choices = profile.choices_for(roles);
    if (!choices.chat_template.empty() && !fs::is_regular_file(choices.chat_template)) {
      throw InputError("there is no chat template {}", path_text(choices.chat_template));
    }
    requests.push_back(
        {roles, read_model_files(choices, rig.build), choices, settings.slot_context, settings.is_serial});
    if (!rig.hardware.described) {
      requests.back().measured = read_batching(slot_trial_file(rig, roles, settings));
    }
    if (profile.cpu_only) {
      requests.back().choices.gpus.clear();
    }
  };
  if (profile.proofreader.model.file.empty()) {
    request(ServedRoles::both);
  } else {
    request(ServedRoles::translator);
    request(ServedRoles::proofreader);
  }
  Hardware hardware = rig.hardware;
  hardware.gpus.resize(profile.cpu_only ? 0 : hardware.gpus.size());
  const auto desktop = profile.desktop_mib ? std::optional(*profile.desktop_mib * k_mebibyte) : std::nullopt;
  rig.plan = make_plan(requests, hardware, rig.build, desktop);

  int64_t last_port = std::max(settings.translator_port, settings.proofreader_port);
  for (PlannedServer& server : rig.plan.servers) {
    const bool proofreads = server.roles == ServedRoles::proofreader;
    server.options.sampling = proofreads ? settings.proofreader_sampling : settings.translator_sampling;
    server.options.port = proofreads ? settings.proofreader_port : settings.translator_port;
    if (server.number > 1 && server.options.port != 0) {
      server.options.port = ++last_port;
    }
    server.options.host = settings.host;
    server.options.key = settings.key;
  }
  add_warnings(rig, settings);
}

Rig plan_rig(const RigSettings& settings) {
  Rig rig = survey_rig(settings);
  if (rig.downloads.empty()) {
    plan_servers(rig, settings);
  }
  for (PlannedServer& server : rig.plan.servers) {
    consider_addon(server, rig, settings);
  }
  return rig;
}

fs::path slot_trial_file(const Rig& rig, ServedRoles roles, const RigSettings& settings) {
  const ServerChoices& choices = rig.profile.choices_for(roles);
  std::string facts = fmt::format("{} {} {} {} {}", k_served_roles[roles], settings.slot_context, rig.profile.cpu_only,
                                  fmt::join(choices.gpus, ","), join(choices.extra_arguments, " "));
  for (const OptionRow& row : option_table()) {
    facts += " " + option_text(row.chosen(choices).value_or("auto"));
  }
  facts += machine_facts({rig.build.program, choices.model.file, choices.mtp_model.file}, rig.hardware.gpus);
  return settings.data_folder / "tuning" / to_path(fmt::format("slots-{:016x}.json", stable_hash(facts)));
}

std::string machine_facts(const std::vector<fs::path>& files, const std::vector<Gpu>& gpus) {
  std::string facts;
  for (const fs::path& file : files) {
    std::error_code none;
    facts +=
        fmt::format("{} {}", path_text(file.filename()), fs::last_write_time(file, none).time_since_epoch().count());
  }
  for (const Gpu& gpu : gpus) {
    facts += fmt::format("{} {} {}", gpu.name, gpu.uuid, gpu.ecc);
  }
  return facts;
}

void require_whole_models(const Plan& plan) {
  for (const PlannedServer& server : plan.servers) {
    for (const ModelShape* model : {&server.model.main, server.model.head ? &*server.model.head : nullptr}) {
      if (model != nullptr && !model->cut_off.empty()) {
        const auto& [file, missing] = *model->cut_off.begin();
        throw InputError("{} is cut off: its last {} bytes are missing. Download it again", path_text(file), missing);
      }
    }
  }
}

Profile profile_of(const Rig& rig) {
  Profile profile = rig.profile;
  profile.automatic = false;
  profile.needs = {};
  profile.cpu_only = rig.plan.servers.at(0).options.gpus.empty();
  for (const Gpu& gpu : rig.hardware.gpus) {
    const auto uses = [&](const PlannedServer& server) { return server.uses(gpu); };
    if (std::ranges::any_of(rig.plan.servers, uses)) {
      const auto gib = static_cast<double>(gpu.memory / k_gibibyte);  // NOLINT(bugprone-integer-division): rounded down
      profile.needs.gpu_gib = profile.needs.gpus++ == 0 ? gib : std::min(profile.needs.gpu_gib, gib);
    }
  }
  for (const PlannedServer& server : rig.plan.servers) {
    ServerChoices& choices = profile.choices_for(server.roles);
    if (server.number == 1) {
      fix_choices(server, choices);
    }
    std::ranges::transform(server.options.gpus, std::back_inserter(choices.gpus), &Gpu::index);
  }
  return profile;
}

}  // namespace tomeglot
