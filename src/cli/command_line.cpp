#include "cli/command_line.hpp"

// The one file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <csignal>
#include <span>

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "cli/rig_commands.hpp"
#include "cli/rig_flags.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// Adds flags that stand for settings.
class SettingFlags {
 public:
  SettingFlags(CLI::App& command, RawSettings& settings) : m_command(command), m_settings(settings) {}

  CLI::Option* add(const std::string& flag, const std::string& key, const std::string& type, const std::string& help) {
    return add_repeated(flag, type, help, [&settings = m_settings, flag, key](const std::string& value) {
      RawSetting& setting = settings[key];
      setting.origin = flag;
      setting.values.resize(key.ends_with(".url") || key == "rig.models" ? setting.values.size() : 0);
      setting.values.push_back(value);
    });
  }

  void add(std::span<const SettingFlag> flags) {
    for (const SettingFlag& each : flags) {
      add(each.flag, each.key, each.type, each.help);
    }
  }

  void add_skip(const std::string& help) {
    add_repeated("--skip", "STAGE", help, [&settings = m_settings](const std::string& stage) {
      settings["stages." + stage + ".enabled"] = {{"false"}, "--skip"};
    })->delimiter(',');
  }

  void add_set(const std::string& help) {
    add_repeated("--set", "KEY=VALUE", help, [&settings = m_settings](const std::string& assignment) {
      const size_t equals = assignment.find('=');
      if (equals == std::string::npos) {
        throw InputError("--set: expected KEY=VALUE, as in --set translator.temperature=0.3");
      }
      settings[assignment.substr(0, equals)] = {{assignment.substr(equals + 1)}, "--set"};
    });
  }

 private:
  CLI::Option* add_repeated(const std::string& flag, const std::string& type, const std::string& help,
                            const std::function<void(std::string)>& take) {
    return m_command.add_option(flag)
        ->description(help)
        ->type_name(type)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each(take);
  }

  CLI::App& m_command;
  RawSettings& m_settings;
};

void add_yes(CLI::App& command, bool& yes) {
  command.add_flag("-y,--yes", yes, "Never ask before doing something, such as a download");
}

void describe_translate(CLI::App& command, TranslateArguments& arguments, SettingFlags& flags) {
  command.footer(std::string(k_translate_help));
  command.add_option("BOOK", arguments.books, "EPUB or plain-text files")->required()->type_name("");
  flags.add("--to", "to", "LANG", "The language to translate into: ru, de, pt-BR");
  flags.add("--from", "from", "LANG", "The book's language (default: detected)");
  flags.add("--translator", "translator.url", "URL", "The server that drafts; repeat it for more servers");
  flags.add("--proofreader", "proofreader.url", "URL", "The server that reviews (default: the translator)");
  flags.add("--translator-model", "translator.model", "NAME", "The model, if the server has several");
  flags.add("--proofreader-model", "proofreader.model", "NAME", "The same for the proofreader");
  flags.add(k_rig_flags);
  command.add_option("-o,--output", arguments.output, "The translated book (default: BOOK.LANG.epub or .txt)")
      ->type_name("FILE");
  command.add_option("--project", arguments.project, "Where the work is kept (default: BOOK.LANG.tomeglot)")
      ->type_name("DIR");
  flags.add("--mode", "mode", "MODE", "full (default), draft or classic");
  flags.add_skip("Switch off summary, draft, review, correct or proofread");
  flags.add("--chapters", "chapters", "LIST", "Only these: 1-3,7,12- (--dry-run shows the numbers)");
  flags.add("--glossary", "glossary", "FILE", "Names and terms, as CSV or .dic");
  flags.add("--style", "style", "TEXT", "A note for the models: \"plain, modern prose\"");
  flags.add("--prompts", "prompts", "DIR", "Your own prompts ('tomeglot prompts DIR' starts you off)");
  flags.add("--encoding", "encoding", "NAME", "Of a plain-text book (default: detected)");
  flags.add("--log", "log", "FILE", "Append every prompt and reply, as JSON lines");
  flags.add("--on-finish", "hooks.on_finish", "COMMAND", "Run it when a book is done");
  flags.add("--on-failure", "hooks.on_failure", "COMMAND", "Run it when a book fails or ends incomplete");
  flags.add("--on-stall", "hooks.on_stall", "COMMAND", "Run it when a server freezes or goes down");
  command.add_option("--config", arguments.config, "Settings (default: ./tomeglot.toml, if it exists)")
      ->type_name("FILE");
  flags.add_set("Any setting: --set stages.review.thinking=true");
  command.add_flag("--dry-run", arguments.dry_run, "List chapters, tokens and time; send and store nothing");
  command.add_flag("--json", arguments.json, "Print the report as JSON, one line for each book");
  add_yes(command, arguments.yes);
}

/// With the flags that every command which plans servers takes.
CLI::App& add_rig_command(CLI::App& rig, const std::string& name, const std::string& help, RigArguments& arguments) {
  CLI::App& command = *rig.add_subcommand(name, help);
  SettingFlags flags(command, arguments.settings);
  flags.add(k_rig_flags);
  command.add_option("--config", arguments.config, "Settings (default: ./tomeglot.toml, if it exists)")
      ->type_name("FILE");
  flags.add_set("Any setting: --set rig.cache_type=f16");
  command.add_flag("--json", arguments.json, "Print the result as JSON");
  return command;
}

void describe_doctor(CLI::App& command, DoctorArguments& arguments) {
  command.footer(std::string(k_doctor_help));
  command.add_option("URL", arguments.urls, "Running servers to examine, instead of this machine")->type_name("");
  SettingFlags flags(command, arguments.rig.settings);
  flags.add("--translator", "translator.url", "URL", "The same, with the translator's key");
  flags.add("--proofreader", "proofreader.url", "URL", "The same, with the proofreader's key");
  flags.add(k_hardware_flags);
  command.add_option("--launch", arguments.launch, "Your own llama-server command, to examine instead of our plan")
      ->type_name("LINE");
}

void describe_plan(CLI::App& command, RigArguments& arguments) {
  command.footer(std::string(k_plan_help));
  SettingFlags flags(command, arguments.settings);
  flags.add(k_hardware_flags);
  flags.add(k_address_flags);
}

void describe_up(CLI::App& command, RigArguments& arguments) {
  command.footer(std::string(k_up_help));
  SettingFlags(command, arguments.settings).add(k_address_flags);
  add_yes(command, arguments.yes);
}

void describe_tune(CLI::App& command, TuneArguments& arguments) {
  command.footer(std::string(k_tune_help));
  command.add_option("BOOK", arguments.book, "A book like those that you translate")->required()->type_name("");
  SettingFlags flags(command, arguments.rig.settings);
  flags.add("--to", "to", "LANG", "The language to translate into");
  flags.add("--from", "from", "LANG", "The book's language (default: detected)");
  command.add_option("--minutes", arguments.minutes, "How long to search (default: 60)")->type_name("N");
  command.add_option("-o,--output", arguments.output, "The profile to write (default: the one named 'tuned')")
      ->type_name("FILE");
  command.add_flag("--fresh", arguments.fresh, "Forget the runs of earlier searches");
  add_yes(command, arguments.rig.yes);
}

void describe_bench(CLI::App& command, BenchArguments& arguments) {
  command.footer(std::string(k_bench_help));
  command.add_option("BOOK_OR_URL", arguments.book_and_urls, "The text to read, and running llama-servers to measure")
      ->type_name("");
  SettingFlags flags(command, arguments.rig.settings);
  flags.add("--to", "to", "LANG", "The language to translate into (default: ru)");
  flags.add("--translator", "translator.url", "URL", "A running llama-server, with the translator's key");
  flags.add("--proofreader", "proofreader.url", "URL", "The same, with the proofreader's key");
  command.add_option("--depths", arguments.depths, "In tokens: 0,8192 (default: doublings, to the full context)")
      ->type_name("LIST");
  command.add_option("--runs", arguments.runs, "At each depth (default: 3)")
      ->type_name("N")
      ->check(CLI::Range(1, 100).description(""));
  command.add_flag("--compare-mtp", arguments.compare_mtp, "Also measure without MTP");
  command.add_option("--chart", arguments.chart, "Draw a chart, as SVG")->type_name("FILE");
  add_yes(command, arguments.rig.yes);
}

/// `tomeglot rig`, and the commands under it.
class RigCommands {
 public:
  explicit RigCommands(CLI::App& app) : m_rig(*app.add_subcommand("rig", "Plan, check and run llama-servers")) {
    m_rig.require_subcommand(0, 1);
    describe_doctor(add_rig_command(m_rig, "doctor", "Say what costs speed, and how to mend it", m_doctor.rig),
                    m_doctor);
    describe_plan(add_rig_command(m_rig, "plan", "Print launch lines, with a reason for each flag", m_plan), m_plan);
    describe_up(add_rig_command(m_rig, "up", "Start the servers, and keep them running", m_up), m_up);
    describe_tune(add_rig_command(m_rig, "tune", "Find the fastest settings, and save them", m_tune.rig), m_tune);
    describe_bench(add_rig_command(m_rig, "bench", "Measure speed at each depth of context", m_bench.rig), m_bench);
    m_rig.add_subcommand("profiles", "List the profiles")->add_flag("--json", m_plan.json, "Print them as JSON");
    CLI::App& import = *m_rig.add_subcommand("import-env", "Turn Sunny Narrator's .env into settings");
    import.add_option("FILE", m_import.file, "The .env file")->required()->type_name("");
    import.add_option("-o,--output", m_import.output, "Such as tomeglot.toml (default: print them)")->type_name("FILE");
  }

  bool is_given() const { return m_rig.parsed(); }

  ExitCode run() const {
    if (m_rig.got_subcommand("doctor")) {
      return run_rig_doctor(m_doctor);
    }
    if (m_rig.got_subcommand("plan")) {
      return run_rig_plan(m_plan);
    }
    if (m_rig.got_subcommand("up")) {
      return run_rig_up(m_up);
    }
    if (m_rig.got_subcommand("tune")) {
      return run_rig_tune(m_tune);
    }
    if (m_rig.got_subcommand("bench")) {
      return run_rig_bench(m_bench);
    }
    if (m_rig.got_subcommand("profiles")) {
      return run_rig_profiles(m_plan);
    }
    if (m_rig.got_subcommand("import-env")) {
      return run_rig_import_env(m_import);
    }
    std::cerr << m_rig.help("tomeglot");
    return ExitCode::bad_input;
  }

 private:
  CLI::App& m_rig;
  DoctorArguments m_doctor;
  RigArguments m_plan;
  RigArguments m_up;
  TuneArguments m_tune;
  BenchArguments m_bench;
  ImportEnvArguments m_import;
};

ExitCode parse_and_run(int argc, char** argv) {
  CLI::App app("Tomeglot translates whole books with language models on your own hardware.", "tomeglot");
  app.set_version_flag("--version", "tomeglot " TOMEGLOT_VERSION);
  app.get_formatter()->column_width(28);
  app.require_subcommand(0, 1);

  TranslateArguments translate;
  CLI::App& translate_command = *app.add_subcommand("translate", "Translate books, or go on with them");
  SettingFlags flags(translate_command, translate.settings);
  describe_translate(translate_command, translate, flags);

  StatusArguments status;
  CLI::App& status_command = *app.add_subcommand("status", "Show how far a book is, and what needs a look");
  status_command.add_option("PROJECT", status.project, "The folder that 'translate' made")->required()->type_name("");
  status_command.add_flag("--all", status.all, "List every finding and skipped paragraph, not just the first few");
  status_command.add_flag("--json", status.json, "Print all of it as JSON");

  ExportArguments exported;
  CLI::App& export_command = *app.add_subcommand("export", "Write the book as it stands, even half done");
  export_command.add_option("PROJECT", exported.project, "The folder that 'translate' made")->required()->type_name("");
  export_command.add_option("-o,--output", exported.output, "The file to write")->required()->type_name("FILE");

  std::string prompts_folder;
  CLI::App& prompts_command = *app.add_subcommand("prompts", "Write the built-in prompts to a folder, to edit them");
  prompts_command.add_option("DIR", prompts_folder, "Give it to 'translate' as --prompts DIR")
      ->required()
      ->type_name("");

  RigCommands rig(app);

  app.footer(std::string(k_main_help));  // set last, or the commands would inherit it
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::done : ExitCode::bad_input;
  }
  if (translate_command) {
    return run_translate(translate);
  }
  if (status_command) {
    return run_status(status);
  }
  if (export_command) {
    return run_export(exported);
  }
  if (prompts_command) {
    return run_prompts(prompts_folder);
  }
  if (rig.is_given()) {
    return rig.run();
  }
  std::cerr << app.help();
  return ExitCode::bad_input;
}

}  // namespace

ExitCode report_error(const std::exception& error) {
  std::cerr << "tomeglot: " << tidy_line(error.what()) << '\n';
  return dynamic_cast<const InputError*>(&error) != nullptr ? ExitCode::bad_input : ExitCode::failed;
}

int run_command_line(int argc, char** argv) {
  // A closed pipe or a file size limit should be a failed write, not the end of a night's work.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  ExitCode code = ExitCode::failed;
  try {
    code = parse_and_run(argc, argv);
  } catch (const Interrupted&) {
    std::cerr << "Stopped. Run the same command to go on from here.\n";
  } catch (const std::exception& error) {
    code = report_error(error);
  }
  std::cout.flush();
  if (received_signal() != 0) {
    std::ignore = std::raise(received_signal());  // so that a shell loop around us stops too
  }
  return static_cast<int>(code);
}

}  // namespace tomeglot
