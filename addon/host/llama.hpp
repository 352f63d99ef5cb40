#pragma once

// The part of llama.cpp's public interface that the add-on uses, found at run time like ggml's.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "host/import.hpp"

namespace tomeglot::addon {

struct LlamaContext;
struct LlamaMemory;
struct LlamaModel;

struct Batch {
  int size;
  int* tokens;
  float* embeddings;
  int* positions;
  int* sequence_counts;
  int** sequences;
  std::int8_t* wants_output;
};

/// A state flag: the server's checkpoints hold only what a model cannot rewind by itself.
constexpr std::uint32_t k_partial_state = 1;

/// Each member is the function of that name with `llama_` in front.
struct Llama {
#define TOMEGLOT_LLAMA(name, ...)                                            \
  std::add_pointer_t<__VA_ARGS__> name =                                     \
      reinterpret_cast<std::add_pointer_t<__VA_ARGS__>>(find_in_host("llama" \
                                                                     "_" #name))
  TOMEGLOT_LLAMA(backend_init, void());
  TOMEGLOT_LLAMA(decode, int(LlamaContext*, Batch));
  TOMEGLOT_LLAMA(free, void(LlamaContext*));
  TOMEGLOT_LLAMA(n_batch, std::uint32_t(const LlamaContext*));
  TOMEGLOT_LLAMA(get_memory, LlamaMemory*(const LlamaContext*));
  TOMEGLOT_LLAMA(get_model, const LlamaModel*(const LlamaContext*));
  TOMEGLOT_LLAMA(model_n_embd, int(const LlamaModel*));
  TOMEGLOT_LLAMA(memory_clear, void(LlamaMemory*, bool));
  TOMEGLOT_LLAMA(memory_seq_rm, bool(LlamaMemory*, int, int, int));
  TOMEGLOT_LLAMA(memory_seq_cp, void(LlamaMemory*, int, int, int, int));
  TOMEGLOT_LLAMA(memory_seq_add, void(LlamaMemory*, int, int, int, int));
  TOMEGLOT_LLAMA(memory_seq_pos_max, int(LlamaMemory*, int));
  TOMEGLOT_LLAMA(state_seq_get_size_ext, std::size_t(LlamaContext*, int, std::uint32_t));
  TOMEGLOT_LLAMA(state_seq_set_data_ext,
                 std::size_t(LlamaContext*, const std::uint8_t*, std::size_t, int, std::uint32_t));
#undef TOMEGLOT_LLAMA
};

inline const Llama& llama() {
  static const Llama functions;
  return functions;
}

}  // namespace tomeglot::addon
