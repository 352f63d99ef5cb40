#include "cli/rig_flags.hpp"

#include "cli/rig_commands.hpp"

namespace tomeglot {
namespace {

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

constexpr std::string_view k_up_help =
    R"(The servers listen on ports 8080 and 8081, are restarted when they crash, stall or slow down, and
end with this command. 'translate' does the same by itself; this is for other machines and programs.

Example:
  TOMEGLOT_RIG_KEY=secret tomeglot rig up --host 0.0.0.0)";

constexpr std::string_view k_tune_help =
    R"(It tries MTP depths and gates, no MTP, --n-cpu-moe, micro-batches and cache types, and keeps a change
only if it beats the noise. Stop it at any time: the same command goes on from there.

Example:
  tomeglot rig tune book.epub --to ru --minutes 120)";

constexpr std::string_view k_bench_help =
    R"(With no URL it starts the rig's servers. With no book it reads a built-in page.

Examples:
  tomeglot rig bench book.epub --model qwen.gguf --compare-mtp --chart speed.svg
  tomeglot rig bench gpu:8080 --depths 0,8192,32768 --json)";

/// What every command that plans servers takes.
SettingFlags add_planning_flags(CliCommand& command, RigArguments& arguments, std::string_view help) {
  command.footer(help);
  SettingFlags flags(command, arguments.settings);
  flags.add(k_rig_flags);
  flags.add_config(arguments.config, "rig.cache_type=f16");
  command.flag("--json", arguments.json, "Print the result as JSON");
  return flags;
}

void describe_doctor(CliCommand command) {
  DoctorArguments& arguments = command.runs(run_rig_doctor);
  SettingFlags flags = add_planning_flags(command, arguments.rig, k_doctor_help);
  command.argument("URL", arguments.urls, "Running servers to examine, instead of this machine", Need::optional);
  flags.add("--translator", "translator.url", "URL", "The same, with the translator's key");
  flags.add("--proofreader", "proofreader.url", "URL", "The same, with the proofreader's key");
  flags.add(k_hardware_flags);
  command.option("--launch", arguments.launch, "LINE", "Your own llama-server command, to examine instead of our plan");
}

void describe_plan(CliCommand command) {
  SettingFlags flags = add_planning_flags(command, command.runs(run_rig_plan), k_plan_help);
  flags.add(k_hardware_flags);
  flags.add(k_address_flags);
}

void describe_up(CliCommand command) {
  RigArguments& arguments = command.runs(run_rig_up);
  add_planning_flags(command, arguments, k_up_help).add(k_address_flags);
  add_yes(command, arguments.yes);
}

void describe_tune(CliCommand command) {
  TuneArguments& arguments = command.runs(run_rig_tune);
  SettingFlags flags = add_planning_flags(command, arguments.rig, k_tune_help);
  command.argument("BOOK", arguments.book, "A book like those that you translate");
  flags.add("--to", "to", "LANG", "The language to translate into");
  flags.add("--from", "from", "LANG", "The book's language (default: detected)");
  command.option("--minutes", arguments.minutes, "How long to search (default: 60)");
  command.option("-o,--output", arguments.output, "FILE", "The profile to write (default: the one named 'tuned')");
  command.flag("--fresh", arguments.fresh, "Forget the runs of earlier searches");
  add_yes(command, arguments.rig.yes);
}

void describe_bench(CliCommand command) {
  BenchArguments& arguments = command.runs(run_rig_bench);
  SettingFlags flags = add_planning_flags(command, arguments.rig, k_bench_help);
  command.argument("BOOK_OR_URL", arguments.book_and_urls, "The text to read, and running llama-servers to measure",
                   Need::optional);
  flags.add("--to", "to", "LANG", "The language to translate into (default: ru)");
  flags.add("--translator", "translator.url", "URL", "A running llama-server, with the translator's key");
  flags.add("--proofreader", "proofreader.url", "URL", "The same, with the proofreader's key");
  command.option("--depths", arguments.depths, "LIST", "In tokens: 0,8192 (default: doublings, to the full context)");
  command.option("--runs", arguments.runs, {1, 100}, "At each depth (default: 3)");
  command.flag("--compare-mtp", arguments.compare_mtp, "Also measure without MTP");
  command.option("--chart", arguments.chart, "FILE", "Draw a chart, as SVG");
  add_yes(command, arguments.rig.yes);
}

void describe_profiles(CliCommand command) {
  command.flag("--json", command.runs(run_rig_profiles).json, "Print them as JSON");
}

void describe_import_env(CliCommand command) {
  ImportEnvArguments& arguments = command.runs(run_rig_import_env);
  command.argument("FILE", arguments.file, "The .env file");
  command.option("-o,--output", arguments.output, "FILE", "Such as tomeglot.toml (default: print them)");
}

}  // namespace

void add_rig(CliCommand& program) {
  CliCommand rig = program.add_command("rig", "Plan, check and run llama-servers");
  describe_doctor(rig.add_command("doctor", "Say what costs speed, and how to mend it"));
  describe_plan(rig.add_command("plan", "Print launch lines, with a reason for each flag"));
  describe_up(rig.add_command("up", "Start the servers, and keep them running"));
  describe_tune(rig.add_command("tune", "Find the fastest settings, and save them"));
  describe_bench(rig.add_command("bench", "Measure speed at each depth of context"));
  describe_profiles(rig.add_command("profiles", "List the profiles"));
  describe_import_env(rig.add_command("import-env", "Turn Sunny Narrator's .env into settings"));
}

}  // namespace tomeglot
