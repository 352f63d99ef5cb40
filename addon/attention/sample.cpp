#include "attention/sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

namespace tomeglot::addon {

namespace {

int between(std::mt19937& random, int low, int high) {
  return std::uniform_int_distribution(low, high)(random);
}

std::vector<Block> random_cache(std::mt19937& random, const Shape& shape) {
  std::vector<Block> cache(std::size_t{1} * shape.sequences * shape.keys * shape.kv_heads * shape.blocks());
  for (Block& block : cache) {
    block.scale = to_half(std::uniform_real_distribution(0.005F, 0.02F)(random));
    std::array<std::uint32_t, k_block_size / 4> words;
    std::ranges::generate(words, [&] { return static_cast<std::uint32_t>(random()); });
    std::memcpy(block.quants, words.data(), sizeof block.quants);
    // Rounding to q8_0 never gives -128, and other programs' kernels count on that.
    std::ranges::transform(block.quants, block.quants,
                           [](std::int8_t quant) { return std::max<std::int8_t>(quant, -127); });
  }
  return cache;
}

void fill_mask(std::mt19937& random, const Shape& shape, MaskKind kind, Half* row) {
  const int window = between(random, 1, shape.keys);
  const int ring_start = between(random, 0, shape.keys - 1);
  const int owners = between(random, 1, 4);
  const int run = between(random, 1, 100);
  for (int token = 0; token < shape.tokens; ++token, row += shape.keys) {
    const int newest = shape.keys - shape.tokens + token;
    const bool is_blind = between(random, 0, 9) == 0;
    for (int key = 0; key <= newest; ++key) {
      if (kind == MaskKind::causal) {
        row[key] = 0;
      } else if (kind == MaskKind::window && newest - key < window) {
        row[(ring_start + key) % shape.keys] = 0;
      } else if (kind == MaskKind::scattered && !is_blind && key / run % owners == token / 3 % owners) {
        row[key] = to_half(static_cast<float>(between(random, -2, 0)));
      }
    }
  }
}

bool is_seen(const Sample& sample, int sequence, int key) {
  const Shape& shape = sample.shape;
  for (std::size_t token = 0; token < static_cast<std::size_t>(shape.tokens); ++token) {
    if (sample.mask[(token + std::size_t{1} * sequence * shape.tokens) * shape.keys + key] != k_half_minus_infinity) {
      return true;
    }
  }
  return false;
}

template <typename T, typename Element>
Rows<T> rows_of(std::vector<Element>& elements, int row_length, int heads, int positions) {
  const std::size_t row = row_length * sizeof(Element);
  return {.data = reinterpret_cast<std::byte*>(elements.data()),
          .position_stride = row * heads,
          .head_stride = row,
          .sequence_stride = row * heads * positions};
}

}  // namespace

Sample::Sample(const Shape& sample_shape, MaskKind kind, unsigned seed)
    : shape(sample_shape),
      queries(std::size_t{1} * shape.sequences * shape.tokens * shape.heads() * shape.head_size),
      mask(std::size_t{1} * shape.sequences * shape.tokens * shape.keys, k_half_minus_infinity) {
  std::mt19937 random(seed);
  // Scores then spread by about 2, so a few keys stand out, as they do in a trained model.
  std::normal_distribution spread(0.0F, 2.0F);
  std::ranges::generate(queries, [&] { return spread(random); });
  keys = random_cache(random, shape);
  values = random_cache(random, shape);
  for (std::size_t first = 0; first < mask.size(); first += mask.size() / shape.sequences) {
    fill_mask(random, shape, kind, &mask[first]);
  }
}

void Sample::share_cache(unsigned seed) {
  cells.resize(std::size_t{1} * shape.sequences * shape.keys);
  std::iota(cells.begin(), cells.end(), 0);
  std::shuffle(cells.begin(), cells.end(), std::mt19937(seed));
  const std::size_t width = std::size_t{1} * shape.kv_heads * shape.blocks();
  for (std::vector<Block>* cache : {&keys, &values}) {
    const std::vector<Block> in_order = *cache;
    for (std::size_t index = 0; index < cells.size(); ++index) {
      std::copy_n(&in_order[index * width], width, &(*cache)[cells[index] * width]);
    }
  }
  for (int index = 0; index < shape.sequences * shape.keys; ++index) {
    if (!is_seen(*this, index / shape.keys, index % shape.keys)) {
      cells[index] = -1;
    }
  }
}

Attention Sample::attention(std::vector<float>& output) {
  output.assign(queries.size(), NAN);
  Attention attention{.shape = shape,
                      .scale = shape.usual_scale(),
                      .queries = rows_of<const float>(queries, shape.head_size, shape.heads(), shape.tokens),
                      .keys = rows_of<const Block>(keys, shape.blocks(), shape.kv_heads, shape.keys),
                      .values = rows_of<const Block>(values, shape.blocks(), shape.kv_heads, shape.keys),
                      .mask = rows_of<const Half>(mask, shape.keys, 1, shape.tokens),
                      .output = rows_of<float>(output, shape.head_size, shape.heads(), shape.tokens)};
  if (!cells.empty()) {
    attention.keys.sequence_stride = attention.values.sequence_stride = 0;
    attention.cells = rows_of<const int>(cells, shape.keys, 1, 1);
    attention.shared_cells = static_cast<int>(cells.size());
  }
  return attention;
}

std::vector<float> Sample::reference(Queries rounding) {
  std::vector<float> output;
  attend_plainly(attention(output), rounding);
  return output;
}

double Sample::operations() const {
  const auto hidden = static_cast<std::size_t>(std::ranges::count(mask, k_half_minus_infinity));
  return 4.0 * shape.head_size * shape.heads() * static_cast<double>(mask.size() - hidden);
}

double Sample::cache_bytes() const {
  double cells_seen = 0;
  for (int sequence = 0; sequence < shape.sequences; ++sequence) {
    for (int key = 0; key < shape.keys; ++key) {
      cells_seen += is_seen(*this, sequence, key) ? 1 : 0;
    }
  }
  return 2 * cells_seen * shape.kv_heads * shape.blocks() * sizeof(Block);
}

Sample ragged_sample(unsigned seed) {
  constexpr std::array k_groups = {1, 2, 3, 7, 8, 16};
  constexpr std::array k_masks = {MaskKind::causal, MaskKind::window, MaskKind::scattered};
  std::mt19937 random(seed);
  // Head sizes and masks take turns, so that twelve seeds in a row cover every pair.
  Shape shape{.head_size = 64 << seed % 4,
              .kv_heads = between(random, 1, 2),
              .group = k_groups.at(between(random, 0, k_groups.size() - 1)),
              .sequences = between(random, 1, 2)};
  shape.tokens = between(random, 1, between(random, 0, 2) == 0 ? 3 : 200 / shape.group);
  shape.keys = shape.tokens + between(random, 0, 400);
  return {shape, k_masks.at(seed % k_masks.size()), seed};
}

std::vector<Half> to_halves(const std::vector<Block>& blocks) {
  std::vector<Half> halves;
  for (const Block& block : blocks) {
    const float scale = to_float(block.scale);
    for (const float quant : block.quants) {
      halves.push_back(to_half(scale * quant));
    }
  }
  return halves;
}

std::string describe(const Shape& shape) {
  using std::to_string;
  return (shape.sequences > 1 ? to_string(shape.sequences) + " x " : "") + to_string(shape.tokens) +
         (shape.tokens == 1 ? " token, " : " tokens, ") + to_string(shape.keys) + " keys, " + to_string(shape.heads()) +
         "/" + to_string(shape.kv_heads) + " heads of " + to_string(shape.head_size);
}

}  // namespace tomeglot::addon
