// Does what only a Windows program can:
//   hold FILE   opens it as Word and Excel do, says so, and keeps it until standard input ends
//   click FILE  starts it in a console of its own, as Explorer does, and ends with its exit code
#include <windows.h>

#include <iostream>
#include <string>

int wmain(int argc, wchar_t** argv) {
  const std::wstring verb = argc == 3 ? argv[1] : L"";
  if (verb == L"hold" && CreateFileW(argv[2], GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0,
                                     nullptr) != INVALID_HANDLE_VALUE) {
    std::cout << "held\n" << std::flush;
    std::cin.get();
    return 0;
  }
  STARTUPINFOW startup{.cb = sizeof startup, .dwFlags = STARTF_USESHOWWINDOW, .wShowWindow = SW_HIDE};
  PROCESS_INFORMATION child{};
  DWORD code = 1;
  if (verb == L"click" && CreateProcessW(argv[2], nullptr, nullptr, nullptr, FALSE, CREATE_NO_WINDOW, nullptr, nullptr,
                                         &startup, &child) != 0) {
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
  }
  return static_cast<int>(code);
}
