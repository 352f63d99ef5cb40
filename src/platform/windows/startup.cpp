#include "platform/startup.hpp"

#include <algorithm>
#include <array>
#include <iostream>

#include "platform/system.hpp"
#include "platform/windows/console.hpp"
// These need windows.h.
#include <shellapi.h>
#include <shlwapi.h>
#include <winternl.h>

namespace tomeglot {
namespace {

/// The manifest lifts the limit of 260 characters only where an administrator has allowed that. This is the flag that
/// Windows then sets, and that Go's runtime sets by itself, as we do. It covers the libraries' own calls too.
void allow_long_paths() {
  constexpr BYTE k_is_long_path_aware = 0x80;
  PROCESS_BASIC_INFORMATION process{};
  if (::NtQueryInformationProcess(::GetCurrentProcess(), ProcessBasicInformation, &process, sizeof process, nullptr) ==
      0) {
    process.PebBaseAddress->Reserved2[0] |= k_is_long_path_aware;
  }
}

/// llama.cpp's builds need Microsoft's C++ libraries, which a new Windows lacks and which lie beside this program.
/// Older drivers keep nvidia-smi off the PATH.
void extend_path() {
  const Environment environment = current_environment();
  const std::string path = fmt::format(R"({};{};{}\NVIDIA Corporation\NVSMI)", variable_or(environment, "PATH", ""),
                                       native_text(own_program().parent_path()),
                                       variable_or(environment, "PROGRAMFILES", R"(C:\Program Files)"));
  ::SetEnvironmentVariableW(L"PATH", widen(path).c_str());
}

std::vector<std::string> typed_arguments() {
  int count = 0;
  const std::unique_ptr<wchar_t*, decltype(&::LocalFree)> words(::CommandLineToArgvW(::GetCommandLineW(), &count),
                                                                ::LocalFree);
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) {
    arguments.push_back(narrow(words.get()[index]));
  }
  return arguments;
}

/// Quotes are gone by now, so only what looks like a file's name counts as a pattern. None if nothing matches.
std::vector<std::string> files_matching(const std::string& argument) {
  const fs::path pattern = to_path(argument);
  const fs::path name = pattern.filename();
  if (argument.starts_with('-') || name.extension().native().size() < 2 ||
      name.native().find_first_of(L"*?") == std::wstring::npos) {
    return {};
  }
  std::vector<std::string> files;
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(pattern.parent_path() / ".", missing)) {
    // Word keeps a hidden "~$book.docx" beside a book that it has open.
    if (::PathMatchSpecW(file.filename().c_str(), name.c_str()) != 0 &&
        (::GetFileAttributesW(file.c_str()) & FILE_ATTRIBUTE_HIDDEN) == 0) {
      files.push_back(path_text(pattern.parent_path() / file.filename()));
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

void prepare_process() {
  allow_long_paths();
  extend_path();
  // Children inherit this, so a server that crashes in the night ends, and does not wait on a dialog.
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  take_utf8(std::cout, STD_OUTPUT_HANDLE);
  take_utf8(std::cerr, STD_ERROR_HANDLE);
  WSADATA sockets{};
  ::WSAStartup(MAKEWORD(2, 2), &sockets);
}

std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
  std::vector<std::string> arguments;
  for (const std::string& argument : typed_arguments()) {
    const std::vector<std::string> files = files_matching(argument);
    std::ranges::copy(files.empty() ? std::vector{argument} : files, std::back_inserter(arguments));
  }
  return arguments;
}

bool was_started_from_the_desktop() {
  const auto is_dropped = [](const std::string& argument) {
    std::error_code missing;
    return to_path(argument).has_root_directory() && fs::exists(to_path(argument), missing);
  };
  std::array<DWORD, 2> sharers{};  // a shell would be on our console too
  return std::ranges::all_of(typed_arguments(), is_dropped) &&
         ::GetConsoleProcessList(sharers.data(), sharers.size()) == 1 && is_console(STD_OUTPUT_HANDLE);
}

}  // namespace tomeglot
