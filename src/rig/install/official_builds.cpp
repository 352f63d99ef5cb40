#include "rig/install/official_builds.hpp"

#include <algorithm>
#include <array>

#include "platform/system.hpp"
#include "rig/machine/server_build.hpp"
#include "rig/models/checksum.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

enum class BackEnd { cuda, vulkan, cpu };

struct PublishedBuild {
  BackEnd back_end;
  std::string_view kind;
  std::string_view processor;
  std::string_view ending;  ///< of the archive's name
  int64_t least_glibc;      ///< 2.34 for what is built on Ubuntu 22.04, and 2.38 on 24.04
  int64_t megabytes;        ///< 0 if unknown
  int64_t cuda_libraries_megabytes = 0;

  bool is_for_windows() const { return ending.starts_with("win-"); }
};

// The best first. CUDA 13 would add no desktop GPU, and ROCm and SYCL need gigabytes of their own to be installed.
constexpr auto k_published_builds = std::to_array<PublishedBuild>({
    {BackEnd::cuda, "CUDA 12.8", "x64", "ubuntu-cuda-12.8-x64.tar.gz", 38, 199, 594},
    {BackEnd::vulkan, "Vulkan", "x64", "ubuntu-vulkan-x64.tar.gz", 34, 36},
    {BackEnd::vulkan, "Vulkan", "arm64", "ubuntu-vulkan-arm64.tar.gz", 38, 0},
    {BackEnd::cpu, "CPU", "x64", "ubuntu-x64.tar.gz", 34, 23},
    {BackEnd::cpu, "CPU", "arm64", "ubuntu-arm64.tar.gz", 38, 19},
    {BackEnd::cuda, "CUDA 12.4", "x64", "win-cuda-12.4-x64.zip", 0, 319, 391},
    {BackEnd::vulkan, "Vulkan", "x64", "win-vulkan-x64.zip", 0, 39},
    {BackEnd::cpu, "CPU", "x64", "win-cpu-x64.zip", 0, 25},
});

/// Most GPUs get intermediate code only, which a driver can compile only if it is as new as the toolkit.
int64_t least_driver_for(const Gpu& gpu, const PublishedBuild& build) {
  const bool has_machine_code = gpu.compute_capability == 86 || gpu.compute_capability == 89;
  if (build.is_for_windows()) {
    return has_machine_code ? 528 : 551;
  }
  return has_machine_code ? 550 : 570;  // even machine code is compressed in a way that came with 550
}

std::optional<std::string> why_unsuited(const PublishedBuild& build, const std::vector<Gpu>& gpus) {
  if (const auto glibc = glibc_minor_version(); glibc && *glibc < build.least_glibc) {
    return fmt::format("needs glibc 2.{}, and this system has 2.{}", build.least_glibc, *glibc);
  }
  if (const auto tcc = std::ranges::find(gpus, DriverMode::tcc, &Gpu::driver_mode);
      tcc != gpus.end() && build.back_end == BackEnd::vulkan) {
    return fmt::format("cannot use {}, which Windows drives in TCC mode", tcc->label());
  }
  for (const Gpu& gpu : build.back_end == BackEnd::cuda ? gpus : std::vector<Gpu>{}) {
    if (gpu.predates_cuda_12()) {
      return fmt::format("has no code for {}", gpu.label());
    }
    if (gpu.driver > 0 && gpu.driver < least_driver_for(gpu, build)) {
      return fmt::format("needs NVIDIA's driver {} or later for {}, and this system has {}",
                         least_driver_for(gpu, build), gpu.label(), gpu.driver);
    }
  }
  return std::nullopt;
}

bool is_meant_for(BackEnd back_end, const std::vector<Gpu>& gpus) {
  return back_end == BackEnd::cuda ? std::ranges::any_of(gpus, &Gpu::is_nvidia)
                                   : gpus.empty() == (back_end == BackEnd::cpu);
}

}  // namespace

std::string OfficialBuild::label() const {
  return fmt::format("llama.cpp {} for {}{}", k_pinned_release, kind == "CPU" ? "the " : "", kind);
}

BuildChoice choose_official_builds(const std::vector<Gpu>& gpus, const std::string& mirror, const fs::path& folder) {
  const auto archive = [&](const std::string& name, int64_t megabytes) {
    return Download{
        .url = fmt::format("{}/releases/download/{}/{}",
                           mirror.empty() ? "https://github.com/ggml-org/llama.cpp" : mirror, k_pinned_release, name),
        .file = folder / to_path(name),
        .size = megabytes * 1'000'000};
  };
  BuildChoice choice;
  for (const PublishedBuild& row : k_published_builds) {
    if (mirror == k_no_mirror || row.is_for_windows() != runs_on_windows() || row.processor != processor_family() ||
        !is_meant_for(row.back_end, gpus)) {
      continue;
    }
    const std::string name = fmt::format("llama-{}-bin-{}", k_pinned_release, row.ending);
    OfficialBuild build{std::string(row.kind), {archive(name, row.megabytes)}};
    if (row.back_end == BackEnd::cuda) {
      const std::string untagged = fmt::format("llama-bin-{}", row.ending);
      build.archives.push_back(
          archive("cudart-" + (row.is_for_windows() ? untagged : name), row.cuda_libraries_megabytes));
    }
    if (const auto why = why_unsuited(row, gpus)) {
      choice.passed_over.push_back(fmt::format("{} {}", build.label(), *why));
    } else {
      choice.builds.push_back(std::move(build));
    }
  }
  return choice;
}

std::vector<Download> listed_archives(const OfficialBuild& build, const std::string& mirror,
                                      const DownloadWatcher& watcher) {
  const ScratchFolder scratch;
  const Download listing{
      .url = fmt::format("{}/releases/tags/{}",
                         mirror.empty() ? "https://api.github.com/repos/ggml-org/llama.cpp" : mirror, k_pinned_release),
      .file = scratch.file("release.json"),
      .patience = Seconds(120),  // the user is still watching, and may have no network at all
      .explain = [](const std::string& url, const FileReply& reply) {
        return Error("{}{}", refusal_error(url, reply).what(),
                     reply.header("x-ratelimit-remaining") == "0"
                         ? ". GitHub's hourly limit for your address is used up, so try again in an hour"
                         : "");
      }};
  download(listing, watcher);
  const Json release = parse_json(read_file(listing.file, 16 * k_mebibyte));

  std::vector<Download> archives = build.archives;
  for (Download& archive : archives) {
    const std::string name = path_text(archive.file.filename());
    for (const Json& asset : member(release, "assets")) {
      const std::string digest = text_of(member(asset, "digest"));
      if (text_of(member(asset, "name")) == name && digest.starts_with("sha256:")) {
        archive.sha256 = sha256_in(digest.substr(digest.find(':') + 1));
        archive.size = std::max<Bytes>(integer_of(member(asset, "size")), 0);
      }
    }
    if (archive.sha256.empty()) {
      throw Error("{} lists no checksum for {}, so that was not downloaded", listing.url, name);
    }
  }
  return archives;
}

}  // namespace tomeglot
