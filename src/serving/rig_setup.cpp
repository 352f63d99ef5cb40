#include "serving/rig_setup.hpp"

#include <algorithm>
#include <random>

#include "platform/network.hpp"
#include "platform/system.hpp"
#include "rig/install/architecture.hpp"
#include "rig/tune/slot_trial.hpp"
#include "serving/fetching.hpp"
#include "serving/server_install.hpp"
#include "settings/profiles.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_on_cpu = "To do without the GPU, which is many times slower, add --profile cpu";

/// Why the machine's GPU is out of any llama-server's reach.
std::optional<std::string> why_no_gpu(const Rig& rig, const RigSettings& settings) {
  const Hardware& hardware = rig.hardware;
  if (!hardware.gpus.empty() || settings.cpu_only || (hardware.wsl_fault + hardware.driver_fault).empty()) {
    return std::nullopt;
  }
  return hardware.wsl_fault.empty() ? fmt::format("{}. Mend the NVIDIA driver. {}", hardware.driver_fault, k_on_cpu)
                                    : fmt::format("{}. {}. {}", hardware.wsl_fault, k_wsl_remedy, k_on_cpu);
}

[[noreturn]] void fail_with_build_steps(const std::string& fault, const Rig& rig, const RigSettings& settings,
                                        Observer& observer) {
  const std::vector<Gpu> gpus = gpus_to_use(rig.plan, rig.profile, rig.hardware);
  observer.notice("These commands build a llama-server for this machine:");
  const std::string steps = steps_to_get_server(gpus, settings.data_folder / "llama.cpp");
  for (const std::string_view step : split_lines(steps)) {
    observer.notice(std::string(step));
  }
  std::string remedy = "Build one as shown above, name yours with --llama-server FILE";
  if (!settings.llama_server.empty()) {
    remedy = "Run this without --llama-server, build one as shown above";
  } else if (contains(fault, "Vulkan does not see") && runs_on_windows()) {
    remedy = "Install the latest driver from the GPU's maker, build one as shown above";
  } else if (contains(fault, "Vulkan does not see")) {
    remedy = fmt::format("Install Vulkan's driver (sudo apt install libvulkan1 {}), build one as shown above",
                         gpus.at(0).is_nvidia ? "and the one that goes with NVIDIA's driver" : "mesa-vulkan-drivers");
  }
  throw ServerError("{}. {}, or name a running server with --translator URL{}", fault, remedy,
                    gpus.empty() ? "" : fmt::format(". {}", k_on_cpu));
}

/// One that the user has named is never replaced.
BuildChoice replacements_for(const Rig& rig, const RigSettings& settings) {
  return settings.llama_server.empty() ? official_builds_for(rig, settings) : BuildChoice{};
}

/// Throws if no official build can take the place of the rig's.
Installation plan_installation(const std::string& fault, const Rig& rig, const RigSettings& settings,
                               Observer& observer) {
  const BuildChoice choice = replacements_for(rig, settings);
  for (const std::string& reason : choice.passed_over) {
    observer.notice(reason);
  }
  if (choice.builds.empty()) {
    fail_with_build_steps(fault, rig, settings, observer);
  }
  return {rig, settings, choice.builds};
}

fs::path carry_out(const Installation& installation, Consent& consent, Observer& observer) {
  const auto program = installation.run(consent, observer);
  if (!program) {
    fail_with_build_steps(program.error(), installation.rig, installation.settings, observer);
  }
  return *program;
}

std::vector<Download> model_downloads(const Rig& rig) {
  return transformed(rig.downloads, [](const ModelSource& source) {
    return Download{.url = source.url, .file = source.file, .size = source.size};
  });
}

std::vector<std::string> architectures_of(const Rig& rig, const RigSettings& settings) {
  std::vector<std::string> architectures;
  for (const ServerChoices* choices : {&rig.profile.translator, &rig.profile.proofreader}) {
    if (const auto architecture = architecture_of(choices->model, settings.store)) {
      architectures.push_back(*architecture);
    }
  }
  return architectures;
}

void announce_profile(const Rig& rig, const RigSettings& settings, Observer& observer) {
  if (!rig.profile.name.empty()) {
    observer.notice(fmt::format("Using the profile {}{}{}", rig.profile.name,
                                rig.profile.description.empty() ? "" : ": ", rig.profile.description));
  }
  if (rig.hardware.gpus.empty() && !settings.cpu_only) {
    observer.notice("No graphics card was found, so this runs on the CPU, which is many times slower");
  } else if (!rig.hardware.wsl_fault.empty()) {
    observer.notice(rig.hardware.wsl_fault);
  }
  for (const ModelSource& source : rig.downloads) {
    if (!source.remark.empty()) {
      observer.notice(source.remark);
    }
  }
}

/// Before gigabytes of models are fetched for it, it has to pass a trial. Returns whether it is another one now.
bool secure_server(const Rig& rig, const RigSettings& settings, Consent& consent, Observer& observer) {
  std::optional<std::string> fault = fault_of_build(rig);
  if (!fault) {
    consent.require(model_downloads(rig));
    fault = rig.downloads.empty() ? std::nullopt : fault_in_trial(rig, architectures_of(rig, settings), settings);
  }
  if (!fault) {
    return false;
  }
  Installation installation = plan_installation(*fault, rig, settings, observer);
  observer.notice(*fault);
  installation.ask(consent, model_downloads(rig));
  installation.architectures = architectures_of(rig, settings);
  carry_out(installation, consent, observer);
  return true;
}

void assign_ports(Plan& plan) {
  std::set<int64_t> taken;
  for (PlannedServer& server : plan.servers) {
    ServerOptions& options = server.options;
    auto port = options.port == 0 ? free_port(options.host)
                                  : try_port(options.host, options.port).map([&] { return options.port; });
    while (options.port == 0 && port && taken.contains(*port)) {
      port = free_port(options.host);
    }
    if (!port) {
      throw ServerError("the {}'s llama-server {}", server.name(), port.error());
    }
    options.port = *port;
    taken.insert(*port);
  }
}

}  // namespace

bool names_a_server(const Settings& settings) {
  return std::ranges::any_of(settings.assignments, [](const Assignment& each) { return !each.endpoint.url.empty(); });
}

SetupOffer offer_setup(const Rig& rig, const RigSettings& settings) {
  SetupOffer offer{.models = model_downloads(rig), .obstacle = why_no_gpu(rig, settings).value_or("")};
  if (const auto fault = fault_of_build(rig); fault && offer.obstacle.empty()) {
    const std::vector<OfficialBuild> builds = replacements_for(rig, settings).builds;
    if (builds.empty()) {
      offer.obstacle = *fault;
    } else if (!is_installed(builds.front(), settings)) {
      offer.server = builds.front().archives;
    }
  }
  return offer;
}

fs::path install_server(RigSettings settings, Observer& observer) {
  settings.llama_server.clear();
  // The llama-server that is there now may not even run.
  Rig rig{.hardware = settings.hardware ? *settings.hardware : probe_hardware()};
  rig.profile = choose_profile(settings, rig.hardware);
  if (const auto obstacle = why_no_gpu(rig, settings)) {
    throw ServerError("{}", *obstacle);
  }
  const std::string fault = settings.llama_mirror == k_no_mirror ? "rig.llama_mirror is off, so nothing is fetched"
                                                                 : "no official build suits this machine";
  const Installation installation = plan_installation(fault, rig, settings, observer);
  Consent consent(observer, "get the steps to build one from 'tomeglot rig doctor'");
  installation.ask(consent, {});
  return carry_out(installation, consent, observer);
}

Rig prepare_rig(const RigSettings& settings, Observer& observer) {
  Rig rig = plan_rig(settings);
  if (const auto obstacle = why_no_gpu(rig, settings)) {
    throw ServerError("{}", *obstacle);
  }
  Consent consent(observer, rig.build.found ? "name your own model with --model FILE"
                                            : "name your own with --llama-server FILE and --model FILE");
  announce_profile(rig, settings, observer);
  if (secure_server(rig, settings, consent, observer)) {
    // Only now may the GPU's memory be known, and with it the profile.
    const std::string announced = rig.profile.name;
    rig = plan_rig(settings);
    if (rig.profile.name != announced) {
      announce_profile(rig, settings, observer);
    }
    consent.require(model_downloads(rig));
  }
  if (!rig.downloads.empty()) {
    download_models_in_view(rig.downloads, settings.store, observer);
    rig = plan_rig(settings);
  }
  require_whole_models(rig.plan);
  for (const std::string& warning : rig.plan.warnings) {
    observer.notice(warning);
  }
  assign_ports(rig.plan);
  return rig;
}

Rig prepare_timed_rig(const Settings& settings, Observer& observer) {
  Rig rig = prepare_rig(settings.rig, observer);
  const Rig locked = for_own_use(rig);
  bool has_news = false;
  for (const PlannedServer& server : locked.plan.originals()) {
    if (!settings.rig.slot_trial || server.is_measured || server.ways.size() < 2 ||
        rig.profile.choices_for(server.roles).slots || assignments_of(server, settings).empty()) {
      continue;
    }
    const auto notice = [&](const std::string& message) { observer.notice(message); };
    if (const auto fastest = find_fastest_batching(server, launch_context_of(server, rig, settings), notice)) {
      save_batching(*fastest, slot_trial_file(rig, server.roles, settings.rig));
      has_news = true;
    }
  }
  if (has_news) {
    // The hardware is not probed again: a driver may be slow to give back what the trials took.
    const std::vector<PlannedServer> before = std::move(rig.plan.servers);
    plan_servers(rig, settings.rig);
    for (size_t index = 0; index < before.size(); ++index) {
      PlannedServer& server = rig.plan.servers.at(index);
      server.options = run_as(server.options, before[index].options);
      server.tested_addon = before[index].tested_addon;
    }
  }
  return rig;
}

Rig for_own_use(Rig rig) {
  std::random_device random;
  const std::string key = fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  for (PlannedServer& server : rig.plan.servers) {
    server.options.key = server.options.key.empty() ? key : server.options.key;
  }
  return rig;
}

std::vector<Assignment> assignments_of(const PlannedServer& server, const Settings& settings) {
  const Role role = server.roles == ServedRoles::proofreader ? Role::proofreader : Role::translator;
  std::vector<Assignment> assignments;
  for (const auto& [route, endpoint, request_options] : settings.assignments) {
    if (server.roles == ServedRoles::both ? route != k_fallback : route.role == role) {
      assignments.push_back({route, endpoint_of(server.options), request_options});
      // In a unified cache, older builds offer each slot the context of all.
      const int64_t own = server.options.unified_cache ? server.options.context : 0;
      assignments.back().endpoint.context =
          endpoint.context > 0 && (own == 0 || endpoint.context < own) ? endpoint.context : own;
    }
  }
  return assignments;
}

LaunchContext launch_context_of(const PlannedServer& server, const Rig& rig, const Settings& settings) {
  double timeout = 0;
  for (const Assignment& assignment : assignments_of(server, settings)) {
    timeout = std::max(timeout, assignment.options.timeout);
  }
  return {rig.build, settings.rig.data_folder / "logs" / to_path(server.name() + ".log"),
          Seconds(timeout > 0 ? timeout : RequestOptions().timeout)};
}

}  // namespace tomeglot
