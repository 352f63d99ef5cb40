// The functions of llama.cpp that the add-on stands in for. Most only keep the MTP window in step with its cache.

#include "preload/process.hpp"

namespace tomeglot::addon {

namespace {

int decode_for_head(LlamaContext* context, Batch batch) {
  Process::fills_head_cache = wants_no_output(batch);
  const int code = llama().decode(context, batch);
  Process::fills_head_cache = false;
  return code;
}

MtpWindow* window_of(const LlamaMemory* memory) {
  return process().windows.find(memory);
}

MtpWindow* window_of(const LlamaContext* context) {
  return context != nullptr && process().is_active ? window_of(llama().get_memory(context)) : nullptr;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void llama_backend_init() {
  llama().backend_init();
  process();
}

int llama_decode(LlamaContext* context, Batch batch) {
  if (!process().is_active || !is_for_head(batch)) {
    return llama().decode(context, batch);
  }
  const int size = process().settings.mtp_window;
  if (size == 0 || batch.positions == nullptr || batch.sequences == nullptr) {
    return decode_for_head(context, batch);
  }
  return process().windows.get(llama().get_memory(context), context, size, decode_for_head).decode(batch);
}

void llama_free(LlamaContext* context) {
  if (window_of(context) != nullptr) {
    process().windows.erase(llama().get_memory(context));
  }
  llama().free(context);
}

void llama_memory_clear(LlamaMemory* memory, bool with_data) {
  if (MtpWindow* window = window_of(memory)) {
    window->forget(-1, -1, -1);
  }
  llama().memory_clear(memory, with_data);
}

bool llama_memory_seq_rm(LlamaMemory* memory, int sequence, int first_position, int end_position) {
  if (MtpWindow* window = window_of(memory)) {
    window->forget(sequence, first_position, end_position);
  }
  return llama().memory_seq_rm(memory, sequence, first_position, end_position);
}

void llama_memory_seq_cp(LlamaMemory* memory, int from, int to, int first_position, int end_position) {
  if (MtpWindow* window = window_of(memory)) {
    window->release(from);
  }
  llama().memory_seq_cp(memory, from, to, first_position, end_position);
}

void llama_memory_seq_add(LlamaMemory* memory, int sequence, int first_position, int end_position, int shift) {
  if (MtpWindow* window = window_of(memory)) {
    window->release(sequence);
  }
  llama().memory_seq_add(memory, sequence, first_position, end_position, shift);
}

int llama_memory_seq_pos_max(LlamaMemory* memory, int sequence) {
  const MtpWindow* window = window_of(memory);
  return std::max(llama().memory_seq_pos_max(memory, sequence),
                  window != nullptr ? window->last_position(sequence) : -1);
}

/// Every save asks for its size first. Checkpoints come in the middle of a prompt, too early for a release.
std::size_t llama_state_seq_get_size_ext(LlamaContext* context, int sequence, std::uint32_t flags) {
  if (MtpWindow* window = window_of(context); window != nullptr && (flags & k_partial_state) == 0) {
    window->release(sequence);
  }
  return llama().state_seq_get_size_ext(context, sequence, flags);
}

/// A checkpoint lacks the rows that were held when it was taken. The head's cache needs none: it can be rewound, as
/// the server does next.
std::size_t llama_state_seq_set_data_ext(LlamaContext* context, const std::uint8_t* state, std::size_t size,
                                         int sequence, std::uint32_t flags) {
  if (MtpWindow* window = window_of(context)) {
    if ((flags & k_partial_state) != 0) {
      return size;
    }
    window->forget(sequence, -1, -1);
  }
  return llama().state_seq_set_data_ext(context, state, size, sequence, flags);
}
}
#pragma GCC visibility pop

}  // namespace tomeglot::addon
