#include "platform/shell.hpp"

#include "platform/posix/descriptor.hpp"

namespace tomeglot {

Command shell_command(const std::string& command, const Environment& environment) {
  return {"/bin/sh", {"-c", command}, environment};
}

Output our_errors() {
  return std::make_shared<Descriptor>(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3));
}

void open_in_browser(const std::string& address) {
  // Without a desktop, xdg-open would start a text browser.
  Environment environment = current_environment();
  if (!environment["DISPLAY"].empty() || !environment["WAYLAND_DISPLAY"].empty()) {
    Process shell({"/bin/sh", {"-c", R"(xdg-open "$0" &)", address}}, nullptr, nullptr);
    shell.wait(Seconds(5));
    shell.disown();
  }
}

}  // namespace tomeglot
