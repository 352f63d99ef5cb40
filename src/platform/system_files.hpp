#pragma once

#include "platform/files.hpp"

// What the systems' own files.cpp share. Nothing outside platform/ includes it.
namespace tomeglot {

/// With the cause that `last_system_error` gives.
[[noreturn]] void fail_to_write(const fs::path& path);

fs::path folder_of(const fs::path& path);

/// A name beside `path` that no other writer takes. A killed one cannot clean up, so this removes what those have left.
fs::path temporary_beside(const fs::path& path);

// Each system has its own of these.
int64_t own_process_id();
bool has_ended(int32_t process_id);

}  // namespace tomeglot
