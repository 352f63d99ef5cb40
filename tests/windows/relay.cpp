// Stands in for a Linux script, which Wine could start but neither wait for nor kill. Copied to NAME.exe, it has the
// tests run NAME, writes what that writes, and ends as that ends. When it is killed, the tests kill the script.
// tests/support/wine.py has the other end.
#include <winsock2.h>
// After winsock2.h.
#include <windows.h>

#include <array>
#include <string>

namespace {

bool receive(SOCKET peer, char* bytes, int size) {
  for (int count = 0; size > 0; bytes += count, size -= count) {
    count = recv(peer, bytes, size, 0);
    if (count <= 0) {
      return false;
    }
  }
  return true;
}

/// Its own file, its folder, the number of its arguments, those, and its environment. A zero follows each.
std::wstring request_for(int argc, wchar_t** argv) {
  std::array<wchar_t, 4096> path{};
  GetModuleFileNameW(nullptr, path.data(), path.size());
  std::wstring request = std::wstring(path.data()) + L'\0';
  GetCurrentDirectoryW(path.size(), path.data());
  request += std::wstring(path.data()) + L'\0' + std::to_wstring(argc - 1) + L'\0';
  for (int index = 1; index < argc; ++index) {
    request += std::wstring(argv[index]) + L'\0';
  }
  for (const wchar_t* variable = GetEnvironmentStringsW(); *variable != 0; variable += wcslen(variable) + 1) {
    request += std::wstring(variable) + L'\0';
  }
  return request;
}

}  // namespace

int wmain(int argc, wchar_t** argv) {
  constexpr int k_no_relay = 125;
  WSADATA sockets{};
  WSAStartup(MAKEWORD(2, 2), &sockets);
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(static_cast<u_short>(_wtoi(_wgetenv(L"RELAY_PORT"))))};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const SOCKET peer = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(peer, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    return k_no_relay;
  }
  const std::wstring request = request_for(argc, argv);
  const auto size = static_cast<int>(request.size() * sizeof(wchar_t));
  send(peer, reinterpret_cast<const char*>(&size), sizeof size, 0);
  send(peer, reinterpret_cast<const char*>(request.data()), size, 0);

  // A stream's number and a size, followed by as many bytes. Or 0 and the exit code.
  for (std::array<int, 2> head{}; receive(peer, reinterpret_cast<char*>(head.data()), sizeof head);) {
    if (head[0] == 0) {
      return head[1];
    }
    std::string bytes(head[1], '\0');
    receive(peer, bytes.data(), head[1]);
    DWORD written = 0;
    WriteFile(GetStdHandle(head[0] == 1 ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE), bytes.data(), head[1], &written,
              nullptr);
  }
  return k_no_relay;
}
