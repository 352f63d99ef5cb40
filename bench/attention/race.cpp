#include "race.hpp"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <stdexcept>

#include "check/trial.hpp"

namespace tomeglot::addon {

namespace {

constexpr int k_fewest_rounds = 5;
constexpr int k_most_rounds = 15;
constexpr double k_enough_seconds = 1;
/// A peer that takes this many times as long as the best one does not run again.
constexpr double k_hopeless = 2.5;
/// Caches of 16 bits leave the queries unrounded, and stock sums their values in 16 bits.
constexpr double k_most_difference = 0.05;

struct Runner {
  std::string name;
  std::function<void()> run;
  std::function<std::vector<float>()> output;
  double seconds = INFINITY;
};

std::vector<Runner> our_runners(Device* cpu, const Sample& sample) {
  std::vector<Runner> runners;
  for (const CpuPath& path : cpu_paths()) {
    const auto trial = std::make_shared<Trial>(cpu, sample, 1);
    const auto run = [=] {
      if (const Tally& tally = trial->run_ours({.cpu = CpuUse::tuned, .cpu_path = path}); tally.nodes_taken() == 0) {
        throw std::runtime_error(tally.report());
      }
    };
    runners.push_back({std::string(path.name), run, [=] { return trial->take_output(); }});
  }
  return runners;
}

std::vector<Runner> peer_runners(Device* cpu, const IkLibrary* ik, const Sample& sample) {
  std::vector<Runner> runners;
  for (const Type type : {Type::q8_0, Type::f16, Type::bf16}) {
    const std::string cache = ggml().type_name(type);
    // ik_llama.cpp aborts on a bf16 cache where the processor has no instructions for it.
    if (ik != nullptr && (type != Type::bf16 || __builtin_cpu_supports("avx512bf16"))) {
      const auto trial = std::make_shared<IkTrial>(*ik, sample, type);
      runners.push_back({"ik " + cache, [=] { trial->run(); }, [=] { return trial->output(); }});
    }
    if (type != Type::bf16) {
      const auto trial = std::make_shared<Trial>(cpu, sample, 1, type);
      runners.push_back({"stock " + cache, [=] { trial->run_stock(); }, [=] { return trial->take_output(); }});
    }
  }
  return runners;
}

const Runner& fastest(const std::vector<Runner>& runners) {
  return *std::ranges::min_element(runners, {}, &Runner::seconds);
}

}  // namespace

Race::Race(Device* cpu, const IkLibrary* ik) : m_cpu(cpu), m_ik(ik) {
  for (const CpuPath& path : cpu_paths()) {
    const double peak = m_peaks[std::string(path.name)] = measure_peak(path.name);
    std::printf("The peak of %s is %.0f GOP/s.\n", path.name.data(), peak / 1e9);
  }
  for (int round = 0; round < k_most_rounds; ++round) {
    m_weights.read();
  }
  std::printf("One core reads the memory at %.1f GB/s.\n", m_weights.bandwidth() / 1e9);
}

void Race::run(const Sample& sample) {
  std::vector<Runner> ours = our_runners(m_cpu, sample);
  std::vector<Runner> peers = peer_runners(m_cpu, m_ik, sample);
  const auto time = [&](Runner& runner) {
    m_weights.read();
    const double start = thread_seconds();
    runner.run();
    runner.seconds = std::min(runner.seconds, thread_seconds() - start);
  };
  for (int round = 0; round < k_most_rounds; ++round) {
    std::ranges::for_each(ours, time);
    for (Runner& peer : peers) {
      // A first run also allocates memory, which shows only in a short one.
      if (round == 0 || peer.seconds < std::max(k_hopeless * fastest(peers).seconds, round < 3 ? 0.1 : 0)) {
        time(peer);
      }
    }
    if (round + 1 >= k_fewest_rounds && round * k_most_rounds * fastest(peers).seconds > k_enough_seconds) {
      break;
    }
  }

  std::printf("\n%s\n ", describe(sample.shape).c_str());
  const std::vector<float> expected = ours.front().output();
  for (const Runner& peer : peers) {
    if (const double error = relative_error(peer.output(), expected); error > k_most_difference) {
      throw std::runtime_error("the result of " + peer.name + " differs from the add-on's by " + std::to_string(error));
    }
    std::printf(" %s %.3f ms%s", peer.name.c_str(), peer.seconds * 1e3, &peer == &peers.back() ? "\n" : ",");
  }
  for (const Runner& path : ours) {
    const double speed = sample.operations() / path.seconds;
    std::printf("  %-11s %8.3f ms %5.2f x %-10s %4.0f GOP/s %3.0f%% of the peak %3.0f%% of the bandwidth\n",
                path.name.c_str(), path.seconds * 1e3, fastest(peers).seconds / path.seconds,
                fastest(peers).name.c_str(), speed / 1e9, 100 * speed / m_peaks.at(path.name),
                100 * sample.cache_bytes() / path.seconds / m_weights.bandwidth());
  }
}

}  // namespace tomeglot::addon
