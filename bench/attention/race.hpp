#pragma once

#include <map>
#include <string>

#include "ik_trial.hpp"
#include "limits.hpp"

namespace tomeglot::addon {

/// Times every CPU path beside the host's own attention and ik_llama.cpp's, with each type of cache.
///
/// All run on this thread and take turns, so that they meet the same machine. Each run starts with cold caches, as it
/// does in a model.
class Race {
 public:
  /// `ik` may be null.
  Race(Device* cpu, const IkLibrary* ik);

  /// Prints the times. Throws if a result differs from the others.
  void run(const Sample& sample);

 private:
  Device* m_cpu;
  const IkLibrary* m_ik;
  Weights m_weights;
  std::map<std::string, double> m_peaks;
};

}  // namespace tomeglot::addon
