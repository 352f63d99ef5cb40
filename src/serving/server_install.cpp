#include "serving/server_install.hpp"

#include <algorithm>

#include "platform/file_lock.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "rig/install/trial_run.hpp"
#include "rig/install/unpack.hpp"
#include "serving/fetching.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// A build is unpacked and tried in `unpacking`, and then renamed to `official`. `bin` is the user's own.
struct BuildFolders {
  explicit BuildFolders(const RigSettings& settings) : root(absolute_path(settings.data_folder) / "llama.cpp") {}

  fs::path root;
  fs::path official = root / "official";
  fs::path unpacking = root / "unpacking";
  fs::path replaced = root / "replaced";
  fs::path downloads = root / "downloads";
};

fs::path server_in(const fs::path& folder) {
  return folder / program_file("llama-server");
}

fs::path label_file_in(const fs::path& folder) {
  return folder / "tomeglot-build.txt";
}

/// The later one is there because the other would not do.
std::optional<fs::path> latest_in_data_folder(const BuildFolders& folders) {
  std::optional<fs::path> latest;
  for (const fs::path& folder : {folders.official, folders.root / "bin"}) {
    const auto program = find_program(path_text(server_in(folder)));
    if (program && (!latest || changed_at(*program) > changed_at(*latest))) {
      latest = program;
    }
  }
  return latest;
}

/// As the rig would find it if that program were its llama-server.
std::optional<std::string> fault_of_program(const fs::path& program, const Rig& before,
                                            const std::vector<std::string>& architectures, RigSettings settings) {
  settings.llama_server = program;
  Rig rig;
  try {
    rig = survey_rig(settings);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    return error.what();
  }
  // An earlier llama-server may be all that told us of a GPU.
  if (const auto gpus = gpus_to_use({}, before.profile, before.hardware); !gpus.empty() && rig.hardware.gpus.empty()) {
    return fmt::format("{} does not see {}", path_text(program), labels_of(gpus));
  }
  return fault_in_trial(rig, architectures, settings);
}

void fetch_and_unpack(const OfficialBuild& build, const RigSettings& settings, Observer& observer) {
  const fs::path folder = BuildFolders(settings).unpacking;
  const auto notice = [&](const std::string& message) { observer.notice(message); };
  const std::vector<Download> archives = listed_archives(build, settings.llama_mirror, {.notice = notice});
  require_room(archives);
  for (const Download& archive : archives) {
    download_in_view(archive, observer);
    unpack_archive(archive.file, folder);
    fs::remove(archive.file);
  }
  write_file_atomically(label_file_in(folder), build.label());
}

/// Removes all that is not a whole build, but for the part of a download, which the next try goes on with.
class Tidying : public NonCopyable {
 public:
  explicit Tidying(const BuildFolders& folders) : m_folders(folders) { tidy_up(); }
  ~Tidying() { tidy_up(); }

 private:
  void tidy_up() const {
    std::error_code ignored;
    fs::remove_all(m_folders.unpacking, ignored);
    fs::remove_all(m_folders.replaced, ignored);
    for (const fs::directory_entry& file : fs::directory_iterator(m_folders.downloads, ignored)) {
      if (is_one_of(extension_of(file.path()), ".gz .zip")) {
        fs::remove(file.path(), ignored);
      }
    }
    fs::remove(m_folders.downloads, ignored);
  }

  const BuildFolders& m_folders;
};

tl::expected<fs::path, std::string> install(const OfficialBuild& build, const Installation& installation,
                                            Consent& consent, Observer& observer) {
  const RigSettings& settings = installation.settings;
  const BuildFolders folders(settings);
  const Tidying tidying(folders);
  const bool is_new = !is_installed(build, settings);
  if (is_new) {
    consent.require(build.archives);
    fetch_and_unpack(build, settings, observer);
  }
  observer.notice(fmt::format("Trying {}", build.label()));
  const fs::path tried = server_in(is_new ? folders.unpacking : folders.official);
  if (const auto fault = fault_of_program(tried, installation.rig, installation.architectures, settings)) {
    return tl::unexpected(replace_all(*fault, path_text(tried), build.label()));
  }
  if (is_new) {
    std::error_code none_before;
    fs::rename(folders.official, folders.replaced, none_before);
    rename_file(folders.unpacking, folders.official);
    observer.notice(fmt::format("Installed it in {}", path_text(folders.official)));
  }
  fs::path program = server_in(folders.official);
  if (latest_in_data_folder(folders) != program) {
    set_changed_at(program, fs::file_time_type::clock::now());
  }
  return program;
}

}  // namespace

ServerBuild find_build(const RigSettings& settings, const Hardware& hardware) {
  if (!settings.llama_server.empty()) {
    const fs::path& named = settings.llama_server;
    const auto program = find_program(path_text(fs::is_regular_file(named) ? absolute_path(named) : named));
    if (!program) {
      throw InputError("rig.llama_server: {} is not a program that can be run", path_text(named));
    }
    return probe_build(*program, hardware);
  }
  auto program = latest_in_data_folder(BuildFolders(settings));
  program = program ? program : find_program("llama-server");
  if (program) {
    return probe_build(*program, hardware);
  }
  try {
    program = find_program("llama");
    return program ? probe_build(*program, hardware) : ServerBuild{};
  } catch (const InputError&) {
    return {};  // other programs have that name too
  }
}

std::optional<std::string> fault_of_build(const Rig& rig) {
  if (!rig.build.found) {
    return "llama-server is not installed";
  }
  for (const Gpu& gpu : gpus_to_use(rig.plan, rig.profile, rig.hardware)) {
    if (auto fault = why_unfit(rig.build, gpu)) {
      return fault;
    }
  }
  return std::nullopt;
}

std::optional<std::string> fault_in_trial(const Rig& rig, const std::vector<std::string>& architectures,
                                          const RigSettings& settings) {
  if (auto fault = fault_of_build(rig)) {
    return fault;
  }
  for (const std::string& architecture : architectures) {
    if (!rig.build.knows_architecture(architecture)) {
      return fmt::format("{} does not know the model's architecture, {}", path_text(rig.build.program),
                         printable(architecture, ""));
    }
  }
  return why_trial_fails(rig.build, gpus_to_use(rig.plan, rig.profile, rig.hardware),
                         settings.data_folder / "logs/trial.log");
}

BuildChoice official_builds_for(const Rig& rig, const RigSettings& settings) {
  return choose_official_builds(gpus_to_use(rig.plan, rig.profile, rig.hardware), settings.llama_mirror,
                                BuildFolders(settings).downloads);
}

bool is_installed(const OfficialBuild& build, const RigSettings& settings) {
  const fs::path folder = BuildFolders(settings).official;
  return fs::exists(server_in(folder)) && fs::exists(label_file_in(folder)) &&
         read_file(label_file_in(folder), k_mebibyte) == build.label();
}

void Installation::ask(Consent& consent, const std::vector<Download>& models) const {
  std::vector<Download> files;
  std::vector<Download> fallbacks;
  for (const OfficialBuild& build : builds) {
    if (is_installed(build, settings)) {
      break;
    }
    std::ranges::copy(build.archives, std::back_inserter(files.empty() ? files : fallbacks));
  }
  files.insert(files.end(), models.begin(), models.end());
  consent.require(files, fallbacks);
}

tl::expected<fs::path, std::string> Installation::run(Consent& consent, Observer& observer) const {
  const fs::path root = BuildFolders(settings).root;
  std::error_code failed;
  if (fs::create_directories(root, failed); failed) {
    throw Error("{}: cannot make this folder: {}", path_text(root), failed.message());
  }
  const FileLock lock(root / ".lock");
  if (!lock.acquired()) {
    throw Error("{}: another run is installing llama-server there. Try again when it has finished", path_text(root));
  }
  tl::expected<fs::path, std::string> installed = tl::unexpected<std::string>("no official build suits this machine");
  for (const OfficialBuild& build : builds) {
    installed = install(build, *this, consent, observer);
    if (installed) {
      break;
    }
    if (&build != &builds.back()) {
      observer.notice(installed.error());
    }
  }
  return installed;
}

}  // namespace tomeglot
