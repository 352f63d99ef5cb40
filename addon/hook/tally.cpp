#include "hook/tally.hpp"

namespace tomeglot::addon {

namespace {

long sum(const auto& counts) {
  long total = 0;
  for (const auto& [key, count] : counts) {
    total += count;
  }
  return total;
}

std::string list(const auto& counts, std::string_view link) {
  std::string text;
  for (const auto& [key, count] : counts) {
    text.append(text.empty() ? "" : ", ").append(std::to_string(count)).append(link).append(key);
  }
  return text;
}

}  // namespace

void Tally::count(Counts& counts, std::string_view key) {
  const std::lock_guard lock(m_mutex);
  const auto found = counts.find(key);
  ++(found != counts.end() ? found : counts.emplace(key, 0).first)->second;
}

void Tally::took(std::string_view kernel) {
  count(m_taken, kernel);
}

void Tally::left(std::string_view reason) {
  count(m_left, reason);
}

void Tally::trimmed_head() {
  const std::lock_guard lock(m_mutex);
  ++m_trimmed_heads;
}

long Tally::ran_graph() {
  const std::lock_guard lock(m_mutex);
  return ++m_graphs;
}

long Tally::graphs() const {
  const std::lock_guard lock(m_mutex);
  return m_graphs;
}

long Tally::nodes_taken() const {
  const std::lock_guard lock(m_mutex);
  return sum(m_taken);
}

std::string Tally::reasons() const {
  const std::lock_guard lock(m_mutex);
  return m_left.empty() ? "" : m_left.begin()->first;
}

std::string Tally::report() const {
  const std::lock_guard lock(m_mutex);
  const long taken = sum(m_taken);
  const std::string of_all = " of " + std::to_string(taken + sum(m_left)) + " attention nodes";
  std::string text = taken > 0 ? "took " + std::to_string(taken) + of_all + ": " + list(m_taken, " with ")
                               : "WARNING: took NONE" + of_all;
  if (!m_left.empty()) {
    text += "; stock ran " + list(m_left, " because ");
  } else if (taken == 0) {
    text += "; flash attention is off (-fa on)";
  }
  if (m_trimmed_heads > 0) {
    text += "; trimmed " + std::to_string(m_trimmed_heads) + " batches of the MTP head";
  }
  return text;
}

}  // namespace tomeglot::addon
