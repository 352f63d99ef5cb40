#pragma once

#include <optional>
#include <string_view>

namespace tomeglot {

/// The reply without the thoughts that some servers leave in it. Nothing if a block of thoughts is never closed.
std::optional<std::string_view> strip_thoughts(std::string_view reply);

}  // namespace tomeglot
