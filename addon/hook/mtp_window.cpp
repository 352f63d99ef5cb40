#include "hook/mtp_window.hpp"

#include <algorithm>
#include <utility>

#include "hook/mtp_head.hpp"

namespace tomeglot::addon {

MtpWindow::MtpWindow(LlamaContext* context, int size, Decode decoder)
    : m_context(context), m_size(size), m_decode(decoder), m_width(llama().model_n_embd(llama().get_model(context))) {}

int MtpWindow::decode(const Batch& batch) {
  if (!wants_no_output(batch)) {
    for (int row = 0; row < batch.size; ++row) {
      if (const int code = release(batch.sequences[row][0]); code != 0) {
        return code;
      }
    }
    return m_decode(m_context, batch);
  }
  for (int row = 0; row < batch.size; ++row) {
    std::deque<Row>& held = m_held[batch.sequences[row][0]];
    // A batch must run without a gap, so rows from before one are of no use.
    if (!held.empty() && held.back().position + 1 != batch.positions[row]) {
      held.clear();
    }
    const float* state = batch.embeddings + row * m_width;
    held.push_back({batch.tokens[row], batch.positions[row], {state, state + m_width}});
    if (held.size() > m_size) {
      held.pop_front();
    }
  }
  return 0;
}

int MtpWindow::release(int sequence) {
  const std::deque<Row> held = std::exchange(m_held[sequence], {});
  LlamaMemory* memory = llama().get_memory(m_context);
  if (!held.empty() && llama().memory_seq_pos_max(memory, sequence) + 1 != held.front().position) {
    llama().memory_seq_rm(memory, sequence, -1, -1);
  }
  const std::size_t batch_size = llama().n_batch(m_context);
  for (std::size_t first = 0; first < held.size(); first += batch_size) {
    const std::size_t count = std::min(batch_size, held.size() - first);
    std::vector<int> tokens;
    std::vector<int> positions;
    std::vector<float> states;
    for (std::size_t row = first; row < first + count; ++row) {
      tokens.push_back(held[row].token);
      positions.push_back(held[row].position);
      states.insert(states.end(), held[row].state.begin(), held[row].state.end());
    }
    std::vector<int> sequence_counts(count, 1);
    std::vector<int*> sequences(count, &sequence);
    std::vector<std::int8_t> wants_output(count, 0);
    const Batch batch{static_cast<int>(count), tokens.data(),    states.data(),      positions.data(),
                      sequence_counts.data(),  sequences.data(), wants_output.data()};
    if (const int code = m_decode(m_context, batch); code != 0) {
      return code;
    }
  }
  return 0;
}

void MtpWindow::forget(int sequence, int first_position, int end_position) {
  for (auto& [owner, held] : m_held) {
    if (sequence < 0 || owner == sequence) {
      std::erase_if(held, [&](const Row& row) {
        return row.position >= first_position && (end_position < 0 || row.position < end_position);
      });
    }
  }
}

int MtpWindow::last_position(int sequence) const {
  const auto found = m_held.find(sequence);
  return found == m_held.end() || found->second.empty() ? -1 : found->second.back().position;
}

}  // namespace tomeglot::addon
