#pragma once

#include <ostream>

#include "platform/windows/win32.hpp"

namespace tomeglot {

/// `stream` is one such as STD_ERROR_HANDLE.
bool is_console(DWORD stream);

/// From now on `text` takes UTF-8. A console gets it as UTF-16, whatever its code page; a file or a pipe gets the bytes
/// as they are, with no carriage returns added. Changing the code page was rejected: it outlasts the program.
void take_utf8(std::ostream& text, DWORD stream);

}  // namespace tomeglot
