#pragma once

// Flash attention for one task, written once for every instruction set.
//
// Stock reads the q8_0 cache again for every query and head. Here a tile of 64 keys is unpacked once for up to 96 rows,
// and both products run as small matrix multiplications held in registers. While the keys of a tile are scored its
// values come in from memory, and while those are summed the next tile's keys do.

#include "cpu/scores.hpp"
#include "cpu/sums.hpp"

namespace tomeglot::addon {

template <typename Isa>
class TiledKernel {
 public:
  TiledKernel(const Attention& attention, const Task& task, Scratch& scratch)
      : m_attention(attention),
        m_task(task),
        m_scratch(scratch),
        m_blocks(attention.shape.blocks()),
        m_first_token(token_of(0)),
        m_last_token(token_of(task.rows - 1)),
        m_lookahead(m_blocks),
        m_scores(m_blocks, scratch, m_lookahead),
        m_sums(attention.shape.head_size, task.heads * task.rows, scratch, m_lookahead) {}

  void run() {
    Tile tile = find_tile(m_task.first_key);
    find_rows(m_attention.keys, tile, m_keys);
    m_lookahead.aim(m_keys, 0);
    prepare_rows();
    while (tile.visible != 0) {
      find_rows(m_attention.values, tile, m_values);
      score(tile);
      tile = find_tile(tile.first_key + k_tile_keys);
      find_rows(m_attention.keys, tile, m_keys);
      for (int head = 0; head < m_task.heads; ++head) {
        look_past(head, m_values, m_keys);
        m_sums.add(m_values, head * m_blocks, head * m_task.rows, m_task.rows);
      }
    }
    m_sums.put_in_order(m_task.heads * m_task.rows);
  }

 private:
  struct Tile {
    int first_key;
    KeySet visible;  ///< To any row of the task.
  };

  using TileRows = const Block* [k_tile_keys];

  static constexpr Block k_empty_row[k_task_heads * k_max_blocks] = {};

  int token_of(int row) const { return (m_task.first_row + row) / m_attention.shape.group; }

  const Half* mask_of(int token, int key) const { return m_attention.mask(m_task.sequence, 0, token) + key; }

  float* unpacked_mask_of(int token) const {
    return &m_scratch.mask[std::ptrdiff_t{token - m_first_token} * k_tile_keys];
  }

  void prepare_rows() {
    for (int head = 0; head < m_task.heads; ++head) {
      for (int row = 0; row < m_task.rows; ++row) {
        const float* query = m_attention.query_row(m_task.sequence, m_task.first_head + head, m_task.first_row + row);
        m_scores.prepare_row(head * m_task.rows + row, query, m_attention.scale, unpacked_mask_of(token_of(row)));
        m_lookahead.fetch(m_blocks / 2);
      }
    }
  }

  /// The first tile from that key on which the mask does not hide. It has no visible key if there is none.
  Tile find_tile(int first_key) const {
    for (; first_key < m_task.end_key; first_key += k_tile_keys) {
      KeySet visible = 0;
      for (int token = m_first_token; token <= m_last_token && visible != ~KeySet{0}; ++token) {
        visible |= shown_by(mask_of(token, first_key), m_task.end_key - first_key);
      }
      if (visible != 0) {
        return {first_key, visible};
      }
    }
    return {first_key, 0};
  }

  void find_rows(const Rows<const Block>& cache, const Tile& tile, TileRows& rows) const {
    const std::byte* first = reinterpret_cast<const std::byte*>(cache(m_task.sequence, m_task.first_head, 0));
    const int* cells = m_attention.cells.data != nullptr ? m_attention.cells(m_task.sequence, 0, 0) : nullptr;
    const std::size_t stride = cache.position_stride;
    if (cells == nullptr && tile.visible == ~KeySet{0}) {
      first += tile.first_key * stride;
      for (const Block*& row : rows) {
        row = reinterpret_cast<const Block*>(std::exchange(first, first + stride));
      }
    } else {
      for (int i = 0, key = tile.first_key; i < k_tile_keys; ++i, ++key) {
        // A cell that no row sees may lie past the end, or hold anything.
        const int cell = (tile.visible >> i & 1) == 0 ? -1 : (cells != nullptr ? cells[key] : key);
        rows[i] = cell >= 0 ? reinterpret_cast<const Block*>(first + cell * stride) : k_empty_row;
      }
    }
  }

  /// Aims at the next head of `rows`, or after the last at the first of `next_rows`.
  void look_past(int head, const TileRows& rows, const TileRows& next_rows) {
    const bool is_last = head + 1 == m_task.heads;
    m_lookahead.aim(is_last ? next_rows : rows, is_last ? 0 : (head + 1) * m_blocks);
  }

  void score(const Tile& tile) {
    for (int token = m_first_token; token <= m_last_token; ++token) {
      unpack_mask(mask_of(token, tile.first_key), m_task.end_key - tile.first_key, unpacked_mask_of(token));
    }
    for (int head = 0; head < m_task.heads; ++head) {
      look_past(head, m_keys, m_values);
      m_scores.compute(m_keys, head * m_blocks, head * m_task.rows, m_task.rows);
    }
    m_sums.weigh(m_task.heads * m_task.rows);
  }

  const Attention& m_attention;
  const Task m_task;
  Scratch& m_scratch;
  const int m_blocks;
  const int m_first_token;
  const int m_last_token;
  Lookahead<Isa> m_lookahead;
  Scores<Isa> m_scores;
  Sums<Isa> m_sums;
  TileRows m_keys = {};
  TileRows m_values = {};
};

}  // namespace tomeglot::addon
