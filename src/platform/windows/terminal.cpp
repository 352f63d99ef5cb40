#include "platform/terminal.hpp"

#include <iostream>

#include "platform/windows/console.hpp"

namespace tomeglot {

bool can_redraw_errors() {
  HANDLE console = ::GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return ::GetConsoleMode(console, &mode) != 0 &&
         ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

size_t terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  return ::GetConsoleScreenBufferInfo(::GetStdHandle(STD_ERROR_HANDLE), &screen) != 0
             ? screen.srWindow.Right - screen.srWindow.Left + 1
             : 80;
}

bool can_ask_the_user() {
  return is_console(STD_INPUT_HANDLE) && is_console(STD_ERROR_HANDLE);
}

void await_typed_line() {
  // Ctrl-C ends a read with nothing, a moment before its handler runs.
  if (std::cin.peek() == std::char_traits<char>::eof() && !Cancellation().sleep_for(Seconds(0.5))) {
    throw Interrupted();
  }
}

}  // namespace tomeglot
