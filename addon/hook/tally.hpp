#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace tomeglot::addon {

/// Counts what the add-on took and what it left, since a hook that takes nothing looks just like one that works.
class Tally {
 public:
  void took(std::string_view kernel);
  void left(std::string_view reason);
  void trimmed_head();

  /// Returns the number of graphs so far.
  long ran_graph();

  long graphs() const;
  long nodes_taken() const;
  std::string reasons() const;
  std::string report() const;

 private:
  using Counts = std::map<std::string, long, std::less<>>;

  void count(Counts& counts, std::string_view key);

  mutable std::mutex m_mutex;
  Counts m_taken;
  Counts m_left;
  long m_trimmed_heads = 0;
  long m_graphs = 0;
};

}  // namespace tomeglot::addon
