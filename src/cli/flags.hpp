#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "platform/path.hpp"

namespace CLI {
class App;
}

// The little of CLI11 that the commands need. The library is slow to compile, so only flags.cpp includes it.
namespace tomeglot {

enum class ExitCode { done = 0, failed = 1, bad_input = 2, incomplete = 3 };

enum class Need { optional, required };

/// A handle on one command, through which it declares its flags and its action.
class CliCommand {
 public:
  using Actions = std::map<const CLI::App*, std::function<ExitCode()>>;
  using Take = std::function<void(std::string)>;

  CliCommand(CLI::App& app, Actions& actions) : m_app(&app), m_actions(&actions) {}

  CliCommand add_command(const std::string& name, const std::string& help);

  /// Sets the action. Returns the arguments that it will get, for the flags to fill in.
  template <typename Arguments>
  Arguments& runs(ExitCode (*run)(const Arguments&)) {
    const auto arguments = std::make_shared<Arguments>();
    (*m_actions)[m_app] = [run, arguments] { return run(*arguments); };
    return *arguments;
  }

  void footer(std::string_view text);

  void argument(const std::string& name, std::string& value, const std::string& help, Need need = Need::required);
  void argument(const std::string& name, fs::path& file, const std::string& help, Need need = Need::required);
  void argument(const std::string& name, std::vector<std::string>& values, const std::string& help,
                Need need = Need::required);

  void option(const std::string& names, std::string& value, const std::string& type, const std::string& help,
              Need need = Need::optional);
  void option(const std::string& names, fs::path& file, const std::string& type, const std::string& help,
              Need need = Need::optional);
  void option(const std::string& names, double& value, const std::string& help);
  void option(const std::string& names, int& value, std::pair<int, int> range, const std::string& help);

  /// May be given many times, and with a `delimiter` also as a list.
  void repeated(const std::string& names, const std::string& type, const std::string& help, const Take& take,
                char delimiter = '\0');

  void flag(const std::string& names, bool& value, const std::string& help);
  void flag(const std::string& names, const std::function<void()>& given, const std::string& help);

 private:
  CLI::App* m_app;
  Actions* m_actions;
};

/// Has `declare` add the program's commands, and runs the one that the arguments name. One with no action of its own
/// prints its help.
ExitCode parse_and_run(const std::vector<std::string>& arguments, const std::string& description,
                       void (*declare)(CliCommand& program));

}  // namespace tomeglot
