#include "platform/shell.hpp"

#include <regex>

#include "platform/windows/win32.hpp"
// These need windows.h.
#include <objbase.h>
#include <shellapi.h>

namespace tomeglot {

/// cmd puts in a %VARIABLE% before it reads the line, so a book called "a & del b.epub" would run a command.
/// A !VARIABLE! is put in afterwards, and stays text.
Command shell_command(const std::string& command, const Environment& environment) {
  const std::regex ours(R"([%!](TOMEGLOT_\w+(?::[^%!]*)?)[%!])", std::regex::icase);
  return {.program = variable_or(environment, "COMSPEC", "cmd.exe"),
          .arguments = {"/d", std::regex_search(command, ours) ? "/v:on" : "/v:off", "/s", "/c",
                        '"' + std::regex_replace(command, ours, "!$1!") + '"'},
          .environment = environment,
          .quotes_arguments = false};
}

Output our_errors() {
  HANDLE copy = nullptr;
  ::DuplicateHandle(::GetCurrentProcess(), ::GetStdHandle(STD_ERROR_HANDLE), ::GetCurrentProcess(), &copy, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
  return std::make_shared<Descriptor>(copy);
}

void open_in_browser(const std::string& address) {
  ::CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
  const std::wstring wide = widen(address);
  // It has to have opened before this returns, as a second start of the page ends at once.
  SHELLEXECUTEINFOW request{.cbSize = sizeof request,
                            .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                            .lpFile = wide.c_str(),
                            .nShow = SW_SHOWNORMAL};
  ::ShellExecuteExW(&request);
  ::CoUninitialize();
}

}  // namespace tomeglot
