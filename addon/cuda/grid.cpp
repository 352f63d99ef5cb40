#include "cuda/grid.hpp"

#include <algorithm>

namespace tomeglot::addon {

Grid plan_grid(const Shape& shape, int slots, std::size_t most_part_floats) {
  Grid grid{.thread_rows = thread_rows_for(shape), .all_kv_heads = shape.sequences * shape.kv_heads};
  grid.row_blocks = divide_up(shape.rows(), grid.thread_rows * k_gpu_row_groups);

  const int tiles = divide_up(shape.keys, k_gpu_tile_keys);
  const auto time_in_tiles = [&](const Grid& candidate) {
    constexpr int k_set_up_tiles = 1;
    const int waves = divide_up(candidate.row_blocks * candidate.all_kv_heads * candidate.splits, slots);
    return waves * (divide_up(tiles, candidate.splits) + k_set_up_tiles);
  };
  for (Grid more = grid; more.splits <= std::min(tiles, slots) && part_floats(shape, more) <= most_part_floats;
       ++more.splits) {
    if (time_in_tiles(more) < time_in_tiles(grid)) {
      grid = more;
    }
  }
  return grid;
}

}  // namespace tomeglot::addon
