#pragma once

#include "cpu/task.hpp"

namespace tomeglot::addon {

/// Asks the memory for the 64 keys or values that the kernel will read next, a piece at a time.
///
/// A decode waits for the memory, and the hardware's prefetcher cannot follow one head through rows that hold several.
/// A core has only so many reads in flight and drops the rest, so the kernel calls `fetch` all through its arithmetic,
/// for about one piece in 30 cycles.
///
/// A template only so that each path has a copy in its own instructions.
template <typename Isa>
class Lookahead {
 public:
  explicit Lookahead(std::size_t blocks) : m_row_shift(blocks > k_piece_blocks ? 1 : 0) {}

  /// Asks for what is left, then turns to the head that starts at `first_block` of each row.
  void aim(const Block* const* rows, int first_block) {
    fetch(2 * k_tile_keys);
    m_rows = rows;
    m_first_block = first_block;
    m_piece = 0;
    m_pieces = k_tile_keys << m_row_shift;
  }

  [[gnu::always_inline]] void fetch(int pieces) {
    for (; pieces > 0 && m_piece < m_pieces; --pieces, ++m_piece) {
      const Block* row = m_rows[m_piece >> m_row_shift];
      const auto first =
          reinterpret_cast<std::uintptr_t>(row + m_first_block + (m_piece & m_row_shift) * k_piece_blocks);
      for (std::uintptr_t offset = 0; offset < k_piece_blocks * sizeof(Block); offset += 64) {
        __builtin_prefetch(reinterpret_cast<const void*>(first + offset));  // NOLINT(performance-no-int-to-ptr)
      }
    }
  }

 private:
  /// A head of 512 is two pieces. With a head below 256 a piece runs on into the next one.
  static constexpr std::size_t k_piece_blocks = 8;

  const std::size_t m_row_shift;
  const Block* const* m_rows = nullptr;
  std::size_t m_first_block = 0;
  std::size_t m_piece = 0;
  std::size_t m_pieces = 0;
};

}  // namespace tomeglot::addon
