#pragma once

#include <array>

#include "cli/setting_flags.hpp"

namespace tomeglot {

/// For every command that plans servers.
constexpr auto k_rig_flags = std::to_array<SettingFlag>({
    {"--model", "rig.models", "FILE", "A GGUF file for the translator; a second one for the proofreader"},
    {"--profile", "rig.profile", "NAME", "Models and choices, by name or file (default: picked for the machine)"},
    {"--llama-server", "rig.llama_server", "FILE", "The program to run (default: the one on PATH)"},
    {"--models-folder", "rig.models_folder", "DIR", "Where a profile's models are kept"},
    {"--cards", "rig.cards", "LIST", "Use only these cards: 0,2"},
    {"--context", "rig.context", "TOKENS", "Of each server (default: 65536, or what fits)"},
});

}  // namespace tomeglot
