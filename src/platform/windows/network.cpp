#include "platform/network.hpp"

#include <fmt/core.h>
#include <ws2tcpip.h>

#include <memory>

#include "platform/windows/win32.hpp"

namespace tomeglot {

tl::expected<void, std::string> try_port(const std::string& host, int64_t port) {
  const auto refusal = [&] {
    const std::string cause = last_system_error();
    return tl::unexpected(fmt::format("cannot listen on {}, port {}: {}", host, port, cause));
  };
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found) != 0) {
    return refusal();
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(found, ::freeaddrinfo);
  const SOCKET socket = ::socket(found->ai_family, SOCK_STREAM, 0);
  tl::expected<void, std::string> result;
  if (::bind(socket, found->ai_addr, static_cast<int>(found->ai_addrlen)) != 0) {
    result = refusal();
  }
  ::closesocket(socket);
  return result;
}

/// Windows allows that anyway, and its SO_REUSEADDR would also take a port on which another listens.
void allow_rebinding(intptr_t /*socket*/) {}

bool is_ipv4_address(const std::string& text) {
  in_addr number{};
  return ::inet_pton(AF_INET, text.c_str(), &number) == 1;
}

bool is_ipv6_address(const std::string& text) {
  in6_addr number{};
  return ::inet_pton(AF_INET6, text.c_str(), &number) == 1;
}

}  // namespace tomeglot
