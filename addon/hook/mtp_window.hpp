#pragma once

#include <deque>
#include <map>
#include <vector>

#include "host/llama.hpp"

namespace tomeglot::addon {

/// Lets an MTP head read only the last tokens of a prompt.
///
/// Nobody tells the head how long a prompt is. So the rows that would fill its cache are held back, the oldest falling
/// out, and are decoded at the sequence's next draft. The main model checks every draft, so the text cannot change.
/// To the server the held rows must seem to be in the cache: it rewinds, saves and restores through this class.
class MtpWindow {
 public:
  using Decode = int (*)(LlamaContext*, Batch);

  MtpWindow(LlamaContext* context, int size, Decode decoder);

  /// Holds a batch that wants no output. Any other is decoded, after what is held of its sequences.
  int decode(const Batch& batch);

  /// Decodes what is held of a sequence. Returns `llama_decode`'s code.
  int release(int sequence);

  /// As in `llama_memory_seq_rm`, a negative number stands for every sequence or an open end.
  void forget(int sequence, int first_position, int end_position);

  /// -1 if nothing is held.
  int last_position(int sequence) const;

 private:
  struct Row {
    int token;
    int position;
    std::vector<float> state;
  };

  LlamaContext* m_context;
  std::size_t m_size;
  Decode m_decode;
  std::size_t m_width;
  std::map<int, std::deque<Row>> m_held;
};

}  // namespace tomeglot::addon
