#pragma once

#include "llm/http.hpp"

namespace tomeglot {

/// Reads the error of any back end. One that came inside a stream has the status 200.
Failure classify_error(const HttpResponse& response, std::string_view key);

/// A server's words as one short line, without the key, which some of them repeat.
std::string printable(std::string_view text, std::string_view key);

}  // namespace tomeglot
