#pragma once

#include "platform/path.hpp"

namespace tomeglot {

/// Puts what is in a .zip, or in the top folder of a .tar.gz, into `folder`. It writes nowhere else: a path that leads
/// out is refused, and so is a link to anything but a name beside it. If it throws, what it has written is the caller's
/// to remove.
void unpack_archive(const fs::path& archive, const fs::path& folder);

}  // namespace tomeglot
