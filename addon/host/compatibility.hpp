#pragma once

#include <string>

namespace tomeglot::addon {

/// Why the add-on must keep out of this llama.cpp, or nothing.
std::string find_incompatibility(bool try_any_version);

/// Whether its server feeds the MTP head through `llama_decode`, in the way that the window was written for.
bool suits_mtp_window();

}  // namespace tomeglot::addon
