#pragma once

#include <span>
#include <string>
#include <vector>

namespace tomeglot {

/// The indices of the chapters' paths, as people count: "2" before "10", and 第九話 before 第十話. A preface and a
/// prologue come first and an epilogue and an afterword last, within "Book 2/" or "Book 2 - " if that leads their name.
/// Case does not matter.
std::vector<size_t> in_reading_order(std::span<const std::string> paths);

}  // namespace tomeglot
