#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "attention/sample.hpp"
#include "cpu/job.hpp"
#include "cpu/paths.hpp"

namespace tomeglot::addon {

void run_emulated_avx512(const Attention& attention, const Task& task, Scratch& scratch);
void run_emulated_avx512_vnni(const Attention& attention, const Task& task, Scratch& scratch);

std::ostream& operator<<(std::ostream& stream, const CpuPath& path) {
  return stream << path.name;
}

namespace {

/// Weights and values are rounded to 16 bits.
constexpr double k_rounding = 4e-4;

std::vector<CpuPath> paths_under_test() {
  std::vector<CpuPath> paths = cpu_paths();
  if (paths.size() == 1) {
    paths.push_back({"emulated-avx512", run_emulated_avx512});
  }
  if (paths.size() == 2) {
    paths.push_back({"emulated-avx512-vnni", run_emulated_avx512_vnni});
  }
  return paths;
}

class CpuKernel : public testing::TestWithParam<CpuPath> {
 protected:
  static void attend(const Attention& attention, int threads = 1) {
    std::vector<float> parts;
    CpuJob job(attention, GetParam().kernel, parts);
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) {
      workers.emplace_back([&] { job.work(); });
    }
  }

  static std::vector<float> run(Sample& sample, int threads = 1) {
    std::vector<float> output;
    attend(sample.attention(output), threads);
    return output;
  }

  static double error_of(Sample& sample) { return relative_error(run(sample), sample.reference(Queries::rounded)); }
};

TEST_P(CpuKernel, MatchesTheReferenceOnRaggedShapesAndMasks) {
  for (unsigned seed = 0; seed < 36; ++seed) {
    Sample sample = ragged_sample(seed);
    EXPECT_LT(error_of(sample), k_rounding) << "seed " << seed << ": " << describe(sample.shape);
  }
}

TEST_P(CpuKernel, MatchesTheReferenceForEveryCountOfRowsAndAroundEachEdgeOfATile) {
  for (int tokens = 1; tokens <= 14; ++tokens) {
    for (const int keys : {15, 16, 17, 63, 64, 65, 128, 129}) {
      Sample sample({.head_size = 64, .tokens = tokens, .keys = keys}, MaskKind::causal, 1);
      EXPECT_LT(error_of(sample), k_rounding) << describe(sample.shape);
    }
  }
}

TEST_P(CpuKernel, MatchesTheReferenceWhenThereAreTooManyTasksToSplitTheKeys) {
  Sample sample({.head_size = 64, .kv_heads = 16, .tokens = 2, .keys = 300, .sequences = 4}, MaskKind::window, 1);
  EXPECT_LT(error_of(sample), k_rounding);
}

TEST_P(CpuKernel, MatchesTheReferenceWhenATaskTakesSeveralHeadsAndTheKeysAreSplit) {
  for (const auto& [kv_heads, tokens] : {std::pair{8, 1}, {6, 11}, {11, 1}, {12, 2}}) {
    Sample sample({.head_size = 128, .kv_heads = kv_heads, .group = 2, .tokens = tokens, .keys = 700, .sequences = 2},
                  MaskKind::window, 2);
    EXPECT_LT(error_of(sample), k_rounding) << describe(sample.shape);
  }
}

TEST_P(CpuKernel, MatchesTheReferenceWhenEachHeadHasItsOwnPartOfTheCache) {
  Sample sample({.head_size = 64, .kv_heads = 4, .group = 2, .keys = 150}, MaskKind::causal, 1);
  const auto by_head = [&](std::vector<float>& output) {
    Attention attention = sample.attention(output);
    for (Rows<const Block>* cache : {&attention.keys, &attention.values}) {
      cache->position_stride = cache->head_stride;
      cache->head_stride *= sample.shape.keys;
    }
    return attention;
  };
  std::vector<float> output;
  std::vector<float> expected;
  attend(by_head(output));
  attend_plainly(by_head(expected), Queries::rounded);
  EXPECT_LT(relative_error(output, expected), k_rounding);
}

TEST_P(CpuKernel, GivesTheSameBitsWhenListsLeadToTheKeysInAShuffledSharedCache) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Sample sample = ragged_sample(seed);
    Sample shared = sample;
    shared.share_cache(seed);
    EXPECT_EQ(run(shared), run(sample)) << "seed " << seed;
  }
}

TEST_P(CpuKernel, GivesTheSameBitsOnAnyNumberOfThreads) {
  for (const auto& [tokens, keys] : {std::pair{1, 2000}, {25, 600}}) {
    Sample sample({.head_size = 256, .kv_heads = 2, .group = 4, .tokens = tokens, .keys = keys}, MaskKind::causal, 1);
    EXPECT_EQ(run(sample, 1), run(sample, 7));
  }
}

TEST_P(CpuKernel, DoesNotSaturateOnExtremeQuants) {
  Sample sample({.head_size = 128, .group = 2, .tokens = 3, .keys = 70}, MaskKind::causal, 1);
  std::ranges::fill(sample.queries, -0.1F);
  for (std::size_t index = 0; index < sample.keys.size(); ++index) {
    std::ranges::fill(sample.keys[index].quants, index % 3 == 0 ? 127 : -128);
  }
  EXPECT_LT(error_of(sample), k_rounding);
}

TEST_P(CpuKernel, DoesNotOverflowWhenEveryKeyWeighsTheSameAndEveryValueIsExtreme) {
  for (const int keys : {1, 2, 3, 64}) {
    for (const float scale : {65504.0F, -0x1p-24F}) {
      Sample sample({.head_size = 64, .keys = keys}, MaskKind::causal, 1);
      std::ranges::fill(sample.queries, 0.0F);
      for (Block& block : sample.values) {
        block.scale = to_half(scale);
        std::ranges::fill(block.quants, -128);
      }
      EXPECT_LT(error_of(sample), k_rounding) << keys << " keys, scale " << scale;
    }
  }
}

TEST_P(CpuKernel, StaysCloseWhenATilesValuesDifferInSizeOrAreZero) {
  Sample sample({.head_size = 64, .group = 4, .tokens = 3, .keys = 256}, MaskKind::causal, 1);
  for (std::size_t index = 0; index < sample.values.size(); ++index) {
    Half& scale = sample.values[index].scale;
    scale = to_half(to_float(scale) * (index < 128 ? 0.0F : (index % 61 == 0 ? 30.0F : 1.0F)));
  }
  EXPECT_LT(error_of(sample), 2 * k_rounding);
}

TEST_P(CpuKernel, CopesWithHugeScoresAndWithQueriesOfZero) {
  Sample sample({.head_size = 64, .group = 2, .tokens = 4, .keys = 300}, MaskKind::causal, 1);
  for (std::size_t index = 0; index < sample.queries.size(); ++index) {
    sample.queries[index] *= index < 96 ? 0.0F : 200.0F;
  }
  EXPECT_LT(error_of(sample), k_rounding);
}

TEST_P(CpuKernel, IgnoresWhateverIsInACellThatNoTokenSees) {
  Sample sample({.head_size = 64, .tokens = 2, .keys = 100}, MaskKind::causal, 1);
  constexpr std::size_t k_cell = 40;
  sample.mask[k_cell] = sample.mask[100 + k_cell] = k_half_minus_infinity;
  sample.keys[2 * k_cell].scale = sample.values[2 * k_cell].scale = to_half(NAN);
  EXPECT_LT(error_of(sample), k_rounding);
}

INSTANTIATE_TEST_SUITE_P(Paths, CpuKernel, testing::ValuesIn(paths_under_test()), [](const auto& path) {
  std::string name(path.param.name);
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace

}  // namespace tomeglot::addon
