#pragma once

#include <optional>

#include "review/http_server.hpp"

namespace tomeglot {

/// One of the files in page/, which are compiled in. "/" is index.html.
std::optional<WebReply> find_page_file(std::string_view path);

}  // namespace tomeglot
