#include "cuda_on_cpu.hpp"
// The kernel needs the built-ins first.
#include <gtest/gtest.h>

#include "attention/sample.hpp"
#include "cuda/gpu.hpp"
#include "cuda/launch.cuh"

namespace tomeglot::addon {

namespace {

constexpr std::size_t k_any_memory = std::size_t{1} << 40;

std::vector<float> run(Sample& sample, int splits) {
  Grid grid = plan_grid(sample.shape, 1, 0);
  grid.splits = splits;
  std::vector<float> parts(splits > 1 ? part_floats(sample.shape, grid) : 0, NAN);
  std::vector<float> output;
  launch_attention(sample.attention(output), grid, parts.data(),
                   [](auto kernel, dim3 blocks, int threads, auto... arguments) {
                     run_on_cpu(blocks, threads, [&] { kernel(arguments...); });
                   });
  return output;
}

double error_of(Sample& sample, int splits) {
  return relative_error(run(sample, splits), sample.reference(Queries::rounded));
}

class CudaKernel : public testing::TestWithParam<int> {};

TEST_P(CudaKernel, MatchesTheReferenceWhenRunOnTheCpu) {
  const int head_size = GetParam();
  const std::tuple<Shape, MaskKind, int> cases[] = {
      {{.head_size = head_size, .kv_heads = 2, .group = 3, .tokens = 1, .keys = 131}, MaskKind::causal, 2},
      {{.head_size = head_size, .group = 2, .tokens = 7, .keys = 70, .sequences = 2}, MaskKind::window, 1},
      {{.head_size = head_size, .group = 7, .tokens = 10, .keys = 129}, MaskKind::causal, 1},
      {{.head_size = head_size, .group = 1, .tokens = 23, .keys = 200}, MaskKind::scattered, 3},
  };
  for (const auto& [shape, mask, splits] : cases) {
    Sample sample(shape, mask, head_size);
    EXPECT_LT(error_of(sample, splits), 1e-5) << describe(shape);
  }
}

TEST(CudaKernelOnTheCpu, MatchesTheReferenceOnRaggedShapesAndMasks) {
  for (unsigned seed = 100; seed < 112; ++seed) {
    Sample sample = ragged_sample(seed);
    EXPECT_LT(error_of(sample, seed % 5 == 0 ? 2 : 1), 1e-5) << "seed " << seed << ": " << describe(sample.shape);
  }
}

TEST_P(CudaKernel, GivesTheSameBitsWhenListsLeadToTheKeysInAShuffledSharedCache) {
  // One token and many take different kernels.
  for (const auto& [tokens, splits] : {std::pair{1, 2}, {9, 1}}) {
    Sample sample({.head_size = GetParam(), .kv_heads = 2, .group = 2, .tokens = tokens, .keys = 90, .sequences = 2},
                  MaskKind::window, 3);
    Sample shared = sample;
    shared.share_cache(1);
    ASSERT_GT(std::ranges::count(shared.cells, -1), 0);
    EXPECT_EQ(run(shared, splits), run(sample, splits)) << describe(sample.shape);
  }
}

TEST(CudaKernelOnTheCpu, MatchesTheReferenceForSixteenSequencesWithWindows) {
  Sample sample({.head_size = 64, .group = 2, .keys = 130, .sequences = 16}, MaskKind::window, 1);
  EXPECT_LT(error_of(sample, 2), 1e-5);
}

TEST(CudaKernelOnTheCpu, DeclinesASharedCacheThatItsOffsetsCannotSpan) {
  Sample sample({.head_size = 512, .keys = 8, .sequences = 2}, MaskKind::causal, 1);
  sample.share_cache(1);
  std::vector<float> output;
  Attention attention = sample.attention(output);
  EXPECT_TRUE(suits_gpu(attention));
  attention.shared_cells = 8'000'000;
  EXPECT_FALSE(suits_gpu(attention));
}

INSTANTIATE_TEST_SUITE_P(HeadSizes, CudaKernel, testing::Values(64, 128, 256, 512));

TEST(CudaGrid, SplitsTheKeysToFillAP40) {
  constexpr int k_slots = 60;
  Shape shape{.head_size = 256, .kv_heads = 2, .group = 8, .tokens = 1, .keys = 65536};
  EXPECT_EQ(plan_grid(shape, k_slots, k_any_memory).splits, 30);

  // Unsplit, 128 blocks would leave the third wave nearly empty.
  shape.tokens = 512;
  const int blocks = 128 * plan_grid(shape, k_slots, k_any_memory).splits;
  EXPECT_GT(blocks, 0.95 * k_slots * divide_up(blocks, k_slots));
  EXPECT_EQ(plan_grid(shape, k_slots, 0).splits, 1);
}

}  // namespace

}  // namespace tomeglot::addon
