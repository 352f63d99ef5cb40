#include "platform/process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <thread>

#include "platform/posix/descriptor.hpp"
#include "platform/system_files.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Standard input, output and error. Null stands for /dev/null.
using Streams = std::array<const Descriptor*, 3>;

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t index = 0; index < strings.size(); ++index) {
    pointers[index] = strings[index].data();
  }
  return pointers;
}

/// A `group` of 0 makes a new one.
pid_t spawn(const Command& command, const Streams& streams, pid_t group) {
  const fs::path program = find_program(command.program, command.environment).value_or(command.program);
  std::vector<std::string> arguments{command.program};
  arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) {
    variables.push_back(fmt::format("{}={}", name, value));
  }

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int number = 0; const Descriptor* stream : streams) {
    if (stream != nullptr) {
      posix_spawn_file_actions_adddup2(&files, stream->number(), number++);
    } else {
      posix_spawn_file_actions_addopen(&files, number++, "/dev/null", O_RDWR, 0);
    }
  }
  sigset_t ignored_by_us;
  sigemptyset(&ignored_by_us);
  sigaddset(&ignored_by_us, SIGPIPE);
  sigaddset(&ignored_by_us, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = !program.has_parent_path()
                        ? ENOENT
                        : posix_spawn(&child, program.c_str(), &files, &attributes, null_terminated(arguments).data(),
                                      null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw Error("could not start: {}", std::generic_category().message(error));
  }
  return child;
}

std::optional<Exit> reap(pid_t child, int options) {
  int status = 0;
  const pid_t reaped = ::waitpid(child, &status, options);
  if (reaped == 0) {
    return std::nullopt;
  }
  return WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status), .was_killed = WTERMSIG(status) == SIGKILL}
                             : Exit{.code = WEXITSTATUS(status)};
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

fs::path program_file(const fs::path& name) {
  return name;
}

std::optional<fs::path> find_program(const std::string& name, const Environment& environment) {
  const auto is_program = [](const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable) && ::access(path.c_str(), X_OK) == 0;
  };
  if (contains(name, "/")) {
    return is_program(name) ? std::optional<fs::path>(name) : std::nullopt;
  }
  const std::string folders = environment.contains("PATH") ? environment.at("PATH") : "/usr/local/bin:/usr/bin:/bin";
  for (const std::string_view folder : split(folders, ':')) {
    if (fs::path path = fs::path(folder) / name; !folder.empty() && is_program(path)) {
      return path;
    }
  }
  return std::nullopt;
}

Output output_to_file(const fs::path& path) {
  Output file = std::make_shared<Descriptor>(path, O_WRONLY | O_CREAT | O_TRUNC);
  if (!file->is_open()) {
    fail_to_write(path);
  }
  return file;
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0 || ::fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0) {
    throw Error("cannot make a pipe: {}", last_system_error());
  }
  m_end = std::make_shared<Descriptor>(ends[0]);
  m_input = std::make_shared<Descriptor>(ends[1]);
}

void Pipe::wait(Seconds limit) const {
  pollfd readable{m_end->number(), POLLIN};
  ::poll(&readable, 1, static_cast<int>(limit.count() * 1000));
}

std::string Pipe::read() const {
  std::string bytes(65536, '\0');  // all that a pipe holds
  bytes.resize(std::max<ssize_t>(::read(m_end->number(), bytes.data(), bytes.size()), 0));
  return bytes;
}

/// The child and all that it starts share a process group with a keeper: a shell that waits on a pipe from us, and
/// kills the group when the pipe closes. PR_SET_PDEATHSIG was rejected: it misses what a wrapper script starts, and
/// fires when a *thread* ends.
struct Process::Group {
  pid_t keeper = 0;
  std::optional<Descriptor> lifeline;
  pid_t child = 0;
};

Process::Process(const Command& command, const Output& output, const Output& errors)
    : m_group(std::make_unique<Group>()) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Error("could not start: {}", last_system_error());
  }
  const Descriptor keepers_end(ends[0]);
  m_group->lifeline.emplace(ends[1]);
  m_group->keeper = spawn({"/bin/sh", {"-c", "trap '' HUP INT TERM; read -r _; kill -KILL 0"}, {}}, {&keepers_end}, 0);
  try {
    m_group->child = spawn(command, {nullptr, output.get(), errors.get()}, m_group->keeper);
  } catch (const Error&) {
    m_group->lifeline.reset();
    reap(m_group->keeper, 0);
    throw;
  }
}

Process::~Process() {
  // The keeper is reaped last: until then its number cannot go to another group.
  ::kill(m_disowned ? m_group->keeper : -m_group->keeper, SIGKILL);
  if (!m_ending) {
    ::kill(m_group->child, SIGKILL);  // it may have left the group
    reap(m_group->child, 0);
  }
  reap(m_group->keeper, 0);
}

std::optional<Exit> Process::ending() {
  m_ending = m_ending ? m_ending : reap(m_group->child, WNOHANG);
  return m_ending;
}

void Process::stop(Seconds grace) {
  for (const int number : {SIGTERM, SIGTERM, SIGKILL}) {
    ::kill(-m_group->keeper, number);
    // Not `wait`, which a Ctrl-C cuts short: that is the usual reason to be here.
    for (const auto deadline = Clock::now() + grace; !ending() && Clock::now() < deadline;) {
      std::this_thread::sleep_for(k_process_poll);
    }
  }
}

void Process::disown() {
  m_disowned = ending().has_value();
}

}  // namespace tomeglot
