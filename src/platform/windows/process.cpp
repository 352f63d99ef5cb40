#include "platform/process.hpp"

#include <array>
#include <thread>

#include "platform/system.hpp"
#include "platform/system_files.hpp"
#include "platform/windows/win32.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

[[noreturn]] void fail_to_start() {
  throw Error("could not start: {}", last_system_error());
}

/// The inverse of how a C program splits its command line: backslashes count double only before a quote.
std::string quoted_argument(std::string_view argument) {
  if (!argument.empty() && argument.find_first_of(" \t\n\v\"") == std::string_view::npos) {
    return std::string(argument);
  }
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char c : argument) {
    quoted.append(c == '"' ? backslashes + 1 : 0, '\\') += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::wstring command_line_of(const fs::path& program, const Command& command) {
  std::string line = quoted_argument(native_text(program));
  for (const std::string& argument : command.arguments) {
    line += ' ' + (command.quotes_arguments ? quoted_argument(argument) : argument);
  }
  return widen(line);
}

std::wstring environment_block(const Environment& environment) {
  std::wstring block;
  for (const auto& [name, value] : environment) {
    block += widen(fmt::format("{}={}", name, replace_all(value, {"\0", 1}, ""))) + L'\0';
  }
  return block + L'\0';
}

/// A copy that a child can inherit. Null stands for NUL.
std::unique_ptr<Descriptor> inheritable(const Output& stream) {
  const Descriptor nothing(null_device(), GENERIC_READ | GENERIC_WRITE);
  HANDLE copy = nullptr;
  for (const Descriptor* original : {stream.get(), &nothing}) {
    if (original != nullptr && original->is_open() &&
        ::DuplicateHandle(::GetCurrentProcess(), original->handle(), ::GetCurrentProcess(), &copy, 0, TRUE,
                          DUPLICATE_SAME_ACCESS) != 0) {
      return std::make_unique<Descriptor>(copy);
    }
  }
  fail_to_start();
}

bool limit_job(const Descriptor& job, DWORD flags) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = flags;
  return ::SetInformationJobObject(job.handle(), JobObjectExtendedLimitInformation, &limits, sizeof limits) != 0;
}

/// It is in the job from its first instant, and gets no handle but its three streams.
PROCESS_INFORMATION spawn(const Command& command, const Output& output, const Output& errors, HANDLE job) {
  constexpr DWORD_PTR k_job_list = 0x2000D;  // PROC_THREAD_ATTRIBUTE_JOB_LIST, which mingw lacks
  const auto program = find_program(command.program, command.environment);
  if (!program) {
    ::SetLastError(ERROR_FILE_NOT_FOUND);
    fail_to_start();
  }
  const std::array streams{inheritable(nullptr), inheritable(output), inheritable(errors)};
  std::array handles{streams[0]->handle(), streams[1]->handle(), streams[2]->handle()};
  STARTUPINFOEXW startup{{.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = handles[0],
                          .hStdOutput = handles[1],
                          .hStdError = handles[2]}};
  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 2, 0, &size);
  std::vector<std::byte> storage(size);
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  ::InitializeProcThreadAttributeList(startup.lpAttributeList, 2, 0, &size);
  const auto add = [&](DWORD_PTR attribute, void* value, size_t bytes) {
    return ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, attribute, value, bytes, nullptr, nullptr) != 0;
  };
  std::wstring line = command_line_of(*program, command);
  std::wstring variables = environment_block(command.environment);
  // In a group of its own it does not get the console's Ctrl-C, so it ends when we say.
  constexpr DWORD k_flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | CREATE_NEW_PROCESS_GROUP;
  PROCESS_INFORMATION child{};
  const bool has_started = add(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, static_cast<void*>(handles.data()), sizeof handles) &&
                           add(k_job_list, static_cast<void*>(&job), sizeof job) &&
                           ::CreateProcessW(program->c_str(), line.data(), nullptr, nullptr, TRUE, k_flags,
                                            variables.data(), nullptr, &startup.StartupInfo, &child) != 0;
  ::DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!has_started) {
    fail_to_start();
  }
  ::CloseHandle(child.hThread);
  return child;
}

DWORD bytes_in(const Descriptor& pipe) {
  DWORD count = 0;
  return ::PeekNamedPipe(pipe.handle(), nullptr, 0, nullptr, &count, nullptr) != 0 ? count : 0;
}

}  // namespace

Environment current_environment() {
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> block(::GetEnvironmentStringsW(),
                                                                             ::FreeEnvironmentStringsW);
  Environment environment;
  for (std::wstring_view variable = block.get(); !variable.empty(); variable = variable.data() + variable.size() + 1) {
    if (const size_t equals = variable.find('=', 1); equals != std::wstring_view::npos) {  // "=C:" is a name too
      std::wstring name(variable.substr(0, equals));
      environment.emplace(narrow(::CharUpperW(name.data())), narrow(variable.substr(equals + 1)));
    }
  }
  return environment;
}

fs::path program_file(const fs::path& name) {
  return extension_of(name) == ".exe" ? name : fs::path(name) += ".exe";
}

/// Never a batch file: cmd would read its arguments as commands.
std::optional<fs::path> find_program(const std::string& name, const Environment& environment) {
  const fs::path file = program_file(to_path(name));
  std::error_code unreadable;
  if (file.has_parent_path()) {
    return fs::is_regular_file(file, unreadable) ? std::optional(file) : std::nullopt;
  }
  const std::string folders = variable_or(environment, "PATH", "");
  for (const std::string_view folder : split(folders, ';')) {
    if (fs::path path = to_path(trim(folder, "\"")) / file; !folder.empty() && fs::is_regular_file(path, unreadable)) {
      return path;
    }
  }
  return std::nullopt;
}

Output output_to_file(const fs::path& path) {
  Output file = std::make_shared<Descriptor>(path, GENERIC_WRITE, CREATE_ALWAYS);
  if (!file->is_open()) {
    fail_to_write(path);
  }
  return file;
}

Pipe::Pipe() {
  HANDLE end = nullptr;
  HANDLE input = nullptr;
  if (::CreatePipe(&end, &input, nullptr, k_mebibyte) == 0) {
    throw Error("cannot make a pipe: {}", last_system_error());
  }
  m_end = std::make_shared<Descriptor>(end);
  m_input = std::make_shared<Descriptor>(input);
}

void Pipe::wait(Seconds limit) const {
  if (bytes_in(*m_end) == 0) {  // an anonymous pipe cannot be waited for
    std::this_thread::sleep_for(limit);
  }
}

std::string Pipe::read() const {
  DWORD count = bytes_in(*m_end);
  std::string bytes(count, '\0');
  bytes.resize(count > 0 && ::ReadFile(m_end->handle(), bytes.data(), count, &count, nullptr) != 0 ? count : 0);
  return bytes;
}

/// The child and all that it starts are in a job, which Windows kills when its only handle closes, as at our death.
struct Process::Group {
  Descriptor job{::CreateJobObjectW(nullptr, nullptr)};
  std::optional<Descriptor> child;
};

Process::Process(const Command& command, const Output& output, const Output& errors)
    : m_group(std::make_unique<Group>()) {
  if (!limit_job(m_group->job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)) {
    fail_to_start();
  }
  m_group->child.emplace(spawn(command, output, errors, m_group->job.handle()).hProcess);
}

Process::~Process() {
  if (m_disowned) {
    limit_job(m_group->job, 0);
    return;
  }
  // Until it has ended, its files cannot be moved.
  ::TerminateJobObject(m_group->job.handle(), 1);
  ::WaitForSingleObject(m_group->child->handle(), 30'000);
}

std::optional<Exit> Process::ending() {
  HANDLE child = m_group->child->handle();
  if (DWORD code = 0;
      !m_ending && ::WaitForSingleObject(child, 0) == WAIT_OBJECT_0 && ::GetExitCodeProcess(child, &code) != 0) {
    m_ending = Exit{.code = static_cast<int>(code)};
  }
  return m_ending;
}

void Process::stop(Seconds grace) {
  HANDLE child = m_group->child->handle();
  const auto milliseconds = static_cast<DWORD>(grace.count() * 1000);
  const Descriptor request(::OpenEventW(EVENT_MODIFY_STATE, FALSE, stop_event_of(::GetProcessId(child)).c_str()));
  for (int times = 0; times < 2 && request.is_open() && !ending(); ++times) {
    ::SetEvent(request.handle());
    ::WaitForSingleObject(child, milliseconds);
  }
  ::TerminateJobObject(m_group->job.handle(), 1);
  ::WaitForSingleObject(child, milliseconds);
}

void Process::disown() {
  m_disowned = ending().has_value();
}

}  // namespace tomeglot
