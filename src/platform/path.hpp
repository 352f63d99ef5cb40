#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Text is UTF-8 everywhere. The conversions of std::filesystem use the system's code page on Windows, so these two
// take their place. An ASCII literal needs neither.
namespace tomeglot {

namespace fs = std::filesystem;

fs::path to_path(std::string_view text);

/// With forward slashes on Windows too, so that a stored path reads the same on every system.
std::string path_text(const fs::path& path);

/// With the system's own slashes, for a user's command.
std::string native_text(const fs::path& path);

// These take the place of fs::absolute and fs::canonical, which in mingw turn a network share into a local folder.
fs::path absolute_path(const fs::path& path);

/// Absolute, and with links followed as far as it exists.
fs::path real_path(const fs::path& path);

/// Whether a stored absolute path is one of Windows while this is Linux, or the other way round.
bool is_of_another_system(std::string_view path);

/// The nearest name that the system allows a file. On Windows "What?.txt" is "What_.txt", and "aux.txt" is "aux_.txt".
std::string allowed_name(std::string_view name);

/// Throws if the system does not allow one of its names.
void require_allowed_names(const fs::path& path);

}  // namespace tomeglot
