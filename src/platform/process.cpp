#include "platform/process.hpp"

namespace tomeglot {

std::string Exit::describe() const {
  constexpr uint32_t k_missing_library = 0xC0000135;
  if (const auto status = static_cast<uint32_t>(code); code < 0) {  // how Windows tells of a crash
    return fmt::format("failed with status 0x{:08X}{}", status,
                       status == k_missing_library ? " (a DLL is missing)" : "");
  }
  return signal != 0 ? fmt::format("was ended by signal {}", signal) : fmt::format("exited with code {}", code);
}

std::optional<Exit> Process::wait(Seconds limit, const Cancellation& cancellation) {
  const auto deadline = Clock::now() + limit;
  while (!ending() && Clock::now() < deadline && cancellation.sleep_for(k_process_poll)) {
  }
  return ending();
}

tl::expected<Captured, std::string> capture(const Command& command, Seconds limit) try {
  const Pipe output;
  const Pipe errors;
  Process process(command, output.input(), errors.input());
  const auto deadline = Clock::now() + limit;
  for (Captured captured;;) {
    const auto exit = process.wait(k_process_poll);
    captured.output += output.read();
    captured.errors += errors.read();
    if (captured.output.size() + captured.errors.size() > 16 * k_mebibyte) {
      return tl::unexpected<std::string>("wrote more than 16 MiB");
    }
    if (exit) {
      captured.exit = *exit;
      return captured;
    }
    if (Clock::now() > deadline || received_signal() != 0) {
      return tl::unexpected(fmt::format("did not finish in {} seconds", limit.count()));
    }
  }
} catch (const Error& error) {
  return tl::unexpected<std::string>(error.what());
}

}  // namespace tomeglot
