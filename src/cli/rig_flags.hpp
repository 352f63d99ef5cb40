#pragma once

#include <array>
#include <string_view>

// Flags that stand for settings of the rig. They are data, so that CLI11 stays in one file.
namespace tomeglot {

struct SettingFlag {
  const char* flag;
  const char* key;
  const char* type;
  const char* help;
};

/// For every command that plans servers.
constexpr auto k_rig_flags = std::to_array<SettingFlag>({
    {"--model", "rig.models", "FILE", "A GGUF file for the translator; a second one for the proofreader"},
    {"--profile", "rig.profile", "NAME", "Models and choices, by name or file (default: picked for the machine)"},
    {"--llama-server", "rig.llama_server", "FILE", "The program to run (default: the one on PATH)"},
    {"--models-folder", "rig.models_folder", "DIR", "Where a profile's models are kept"},
    {"--cards", "rig.cards", "LIST", "Use only these cards: 0,2"},
    {"--context", "rig.context", "TOKENS", "Of each server (default: 65536, or what fits)"},
});

/// For servers that other machines use.
constexpr auto k_address_flags = std::to_array<SettingFlag>({
    {"--host", "rig.host", "ADDRESS", "Where the servers listen (default: 127.0.0.1)"},
    {"--port", "rig.port", "PORT", "The translator's port; the proofreader takes the next"},
});

/// For the commands that start nothing.
constexpr auto k_hardware_flags = std::to_array<SettingFlag>({
    {"--hardware", "rig.hardware", "LIST", "Another machine: p40,p40,ram=64GB or 12GB:display or cpu"},
});

constexpr std::string_view k_plan_help =
    R"(It reads only the headers of the models, and starts nothing.

Examples:
  For this machine:
    tomeglot rig plan --model gemma.gguf --model qwen.gguf
  For one that you are thinking of:
    tomeglot rig plan --model qwen.gguf --hardware p40:x1,ram=32GB --context 262144)";

constexpr std::string_view k_doctor_help =
    R"(It only advises, and changes nothing.

Examples:
  tomeglot rig doctor --model gemma.gguf
  tomeglot rig doctor --launch 'llama-server -m qwen.gguf -ngl 99 -ctk q4_0 -ctv q4_0'
  tomeglot rig doctor gpu:8080 gpu:8081)";

}  // namespace tomeglot
