#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

/// Sorts as people count: "2" before "10", and 第九話 before 第十話. Case does not matter.
std::u32string natural_key(std::string_view name);

}  // namespace tomeglot
