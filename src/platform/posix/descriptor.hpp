#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "platform/files.hpp"

// This folder implements the headers of platform/ for Linux.
namespace tomeglot {

/// Owns a file descriptor, which child processes do not inherit.
class Descriptor : public NonCopyable {
 public:
  Descriptor(const fs::path& path, int flags) : m_number(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  explicit Descriptor(int number) : m_number(number) {}
  ~Descriptor() {
    if (is_open()) {
      ::close(m_number);
    }
  }

  bool is_open() const { return m_number >= 0; }
  int number() const { return m_number; }

 private:
  int m_number;
};

}  // namespace tomeglot
