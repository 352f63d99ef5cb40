#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

/// What tagged text says, without its looks. These two have the same wording:
///
///     "Wait -- it's <i1>late</i1>..."        ‘WAIT—it’s late…’
std::string wording_of(std::string_view tagged);

}  // namespace tomeglot
