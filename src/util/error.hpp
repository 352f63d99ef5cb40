#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace tomeglot {

/// Ends a command. The message says what went wrong, where, and what to do about it.
/// Routine failures, such as a bad reply, are returned as values instead.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The cause is in what the user gave us: a flag, a setting or a file.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace tomeglot
