#pragma once

#include <map>
#include <mutex>

#include "hook/mtp_window.hpp"
#include "hook/scheduler_hook.hpp"

namespace tomeglot::addon {

/// Things kept for objects of the host. The host uses each object from one thread at a time.
template <typename Key, typename Value>
class Attachments {
 public:
  template <typename... Arguments>
  Value& get(const Key* key, Arguments&&... arguments) {
    const std::lock_guard lock(m_mutex);
    return m_values.try_emplace(key, std::forward<Arguments>(arguments)...).first->second;
  }

  Value* find(const Key* key) {
    const std::lock_guard lock(m_mutex);
    const auto found = m_values.find(key);
    return found != m_values.end() ? &found->second : nullptr;
  }

  void erase(const Key* key) {
    const std::lock_guard lock(m_mutex);
    m_values.erase(key);
  }

 private:
  std::mutex m_mutex;
  std::map<const Key*, Value> m_values;
};

/// The add-on's state in the program that it was loaded into.
struct Process {
  Settings settings;
  bool is_active = false;  ///< If not, every call passes straight through.
  Tally tally;
  Attachments<Scheduler, SchedulerHook> hooks;
  Attachments<LlamaMemory, MtpWindow> windows;

  /// Set while this thread decodes a batch that only fills an MTP head's cache.
  static inline thread_local bool fills_head_cache = false;
};

/// The first call reads the settings and looks the host over. A self-test runs then, and ends the program.
Process& process();

}  // namespace tomeglot::addon
