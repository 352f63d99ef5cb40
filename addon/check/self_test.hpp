#pragma once

#include "hook/settings.hpp"

namespace tomeglot::addon {

/// Compares the kernels with the host's own attention, in results and speed, on each of its devices. It runs inside
/// the program under test, which is the only sure way to meet the libraries that this program will use. Says what it
/// finds, the verdict last, and returns whether the add-on may be used.
bool run_self_test(const Settings& settings);

/// Only the comparisons of results, in silence and in a fraction of a second. Returns what went wrong, or nothing.
std::string find_wrong_result(const Settings& settings);

}  // namespace tomeglot::addon
