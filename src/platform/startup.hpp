#pragma once

#include <string>
#include <vector>

namespace tomeglot {

/// Call it first. The standard streams then take UTF-8, and a closed pipe or a file size limit is just a failed write.
void prepare_process();

/// In UTF-8, and without the program's name. Windows' shells leave `*.epub` as it is, so there it is expanded here.
std::vector<std::string> program_arguments(int argc, char** argv);

/// Whether it was started by a double click in Explorer, or by a file dropped on it. Its console then ends with it.
bool was_started_from_the_desktop();

}  // namespace tomeglot
