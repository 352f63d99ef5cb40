#pragma once

#include <string>

namespace tomeglot::addon {

/// Which versions of ggml the add-on works in: the known ones, also newer ones where its results prove right, or all.
enum class Versions { known, checked, any };

/// Why the add-on must keep out of this llama.cpp, or nothing. It does not check any result.
std::string find_incompatibility(Versions versions);

/// Whether this ggml came after every one that the add-on has run in.
bool is_newer_than_known();

/// Whether its server feeds the MTP head through `llama_decode`, in the way that the window was written for.
bool suits_mtp_window();

}  // namespace tomeglot::addon
