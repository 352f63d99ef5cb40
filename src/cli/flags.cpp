#include "cli/flags.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace tomeglot {

CliCommand CliCommand::add_command(const std::string& name, const std::string& help) {
  m_app->require_subcommand(0, 1);
  return {*m_app->add_subcommand(name, help), *m_actions};
}

void CliCommand::footer(std::string_view text) {
  m_app->footer(std::string(text));
}

void CliCommand::argument(const std::string& name, std::string& value, const std::string& help, Need need) {
  option(name, value, "", help, need);
}

void CliCommand::argument(const std::string& name, fs::path& file, const std::string& help, Need need) {
  option(name, file, "", help, need);
}

void CliCommand::argument(const std::string& name, std::vector<std::string>& values, const std::string& help,
                          Need need) {
  m_app->add_option(name, values, help)->required(need == Need::required)->type_name("");
}

void CliCommand::option(const std::string& names, std::string& value, const std::string& type, const std::string& help,
                        Need need) {
  m_app->add_option(names, value, help)->required(need == Need::required)->type_name(type);
}

void CliCommand::option(const std::string& names, fs::path& file, const std::string& type, const std::string& help,
                        Need need) {
  const auto take = [&file](const std::string& text) { file = to_path(text); };
  m_app->add_option_function<std::string>(names, take, help)->required(need == Need::required)->type_name(type);
}

void CliCommand::option(const std::string& names, double& value, const std::string& help) {
  m_app->add_option(names, value, help)->type_name("N");
}

void CliCommand::option(const std::string& names, int& value, std::pair<int, int> range, const std::string& help) {
  m_app->add_option(names, value, help)->type_name("N")->check(CLI::Range(range.first, range.second).description(""));
}

void CliCommand::repeated(const std::string& names, const std::string& type, const std::string& help, const Take& take,
                          char delimiter) {
  m_app->add_option(names)
      ->description(help)
      ->type_name(type)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->delimiter(delimiter)
      ->each(take);
}

void CliCommand::flag(const std::string& names, bool& value, const std::string& help) {
  m_app->add_flag(names, value, help);
}

void CliCommand::flag(const std::string& names, const std::function<void()>& given, const std::string& help) {
  m_app->add_flag_callback(names, given, help);
}

ExitCode parse_and_run(const std::vector<std::string>& arguments, const std::string& description,
                       void (*declare)(CliCommand& program)) {
  CLI::App app(description, "tomeglot");
  app.allow_windows_style_options(false);  // or a path could be taken for one
  app.set_version_flag("--version", "tomeglot " TOMEGLOT_VERSION);
  app.get_formatter()->column_width(28);
  CliCommand::Actions actions;
  CliCommand program(app, actions);
  declare(program);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::done : ExitCode::bad_input;
  }
  const CLI::App* named = &app;
  while (!named->get_subcommands().empty()) {
    named = named->get_subcommands().front();
  }
  if (const auto action = actions.find(named); action != actions.end()) {
    return action->second();
  }
  std::cerr << app.help();
  return ExitCode::bad_input;
}

}  // namespace tomeglot
