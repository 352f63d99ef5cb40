#include "util/shell.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <vector>

namespace tomeglot {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t index = 0; index < strings.size(); ++index) {
    pointers[index] = strings[index].data();
  }
  return pointers;
}

tl::expected<pid_t, std::string> spawn_in_own_group(const std::string& command, const Environment& environment) {
  std::vector<std::string> arguments{"sh", "-c", command};
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) {
    variables.push_back(fmt::format("{}={}", name, value));
  }

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  sigset_t ignored_by_us;
  sigemptyset(&ignored_by_us);
  sigaddset(&ignored_by_us, SIGPIPE);
  sigaddset(&ignored_by_us, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", &files, &attributes, null_terminated(arguments).data(),
                                null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    return tl::unexpected("could not start: " + std::generic_category().message(error));
  }
  return child;
}

}  // namespace

Environment current_environment() {
  Environment environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (const size_t equals = text.find('='); equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return environment;
}

tl::expected<void, std::string> run_shell(const std::string& command, const Environment& environment, Seconds limit) {
  const auto child = spawn_in_own_group(command, environment);
  if (!child) {
    return tl::unexpected(child.error());
  }
  const auto deadline = Clock::now() + limit;
  int status = 0;
  while (::waitpid(*child, &status, WNOHANG) == 0) {
    if (Clock::now() > deadline || !Cancellation().sleep_for(Seconds(0.02))) {
      ::kill(-*child, SIGKILL);
      ::waitpid(*child, &status, 0);
      return tl::unexpected(std::string("was stopped before it finished"));
    }
  }
  if (WIFSIGNALED(status)) {
    return tl::unexpected(fmt::format("was ended by signal {}", WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) != 0) {
    return tl::unexpected(fmt::format("exited with code {}", WEXITSTATUS(status)));
  }
  return {};
}

}  // namespace tomeglot
