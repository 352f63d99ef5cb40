#include "cli/command_line.hpp"

// The one file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <csignal>

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// Adds flags that stand for settings.
class SettingFlags {
 public:
  SettingFlags(CLI::App& command, RawSettings& settings) : m_command(command), m_settings(settings) {}

  CLI::Option* add(const std::string& flag, const std::string& key, const std::string& type, const std::string& help) {
    return add_repeated(flag, type, help, [this, flag, key](const std::string& value) {
      RawSetting& setting = m_settings[key];
      setting.origin = flag;
      setting.values.resize(key.ends_with(".url") ? setting.values.size() : 0);
      setting.values.push_back(value);
    });
  }

  void add_skip(const std::string& help) {
    add_repeated("--skip", "STAGE", help, [this](const std::string& stage) {
      m_settings["stages." + stage + ".enabled"] = {{"false"}, "--skip"};
    })->delimiter(',');
  }

  void add_set(const std::string& help) {
    add_repeated("--set", "KEY=VALUE", help, [this](const std::string& assignment) {
      const size_t equals = assignment.find('=');
      if (equals == std::string::npos) {
        throw InputError("--set: expected KEY=VALUE, as in --set translator.temperature=0.3");
      }
      m_settings[assignment.substr(0, equals)] = {{assignment.substr(equals + 1)}, "--set"};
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

void describe_translate(CLI::App& command, TranslateArguments& arguments, SettingFlags& flags) {
  command.footer(std::string(k_translate_help));
  command.add_option("BOOK", arguments.books, "EPUB or plain-text files")->required()->type_name("");
  flags.add("--to", "to", "LANG", "The language to translate into: ru, de, pt-BR");
  flags.add("--from", "from", "LANG", "The book's language (default: detected)");
  flags.add("--translator", "translator.url", "URL", "The server that drafts; repeat it for more servers");
  flags.add("--proofreader", "proofreader.url", "URL", "The server that reviews (default: the translator)");
  flags.add("--translator-model", "translator.model", "NAME", "The model, if the server has several");
  flags.add("--proofreader-model", "proofreader.model", "NAME", "The same for the proofreader");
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
  command.add_flag("-y,--yes")->description("Never ask before doing something");
}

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
