#pragma once

#include <tl/expected.hpp>

#include <cstdint>
#include <string>

namespace tomeglot {

/// Tries to listen there, and lets go. Returns the port, which for 0 is any free one.
tl::expected<int64_t, std::string> try_port(const std::string& host, int64_t port);

/// How this machine reaches a server that listens there.
std::string url_of(const std::string& host, int64_t port);

}  // namespace tomeglot
