#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tomeglot {

/// For each of the `fresh` texts, the index of the `known` one that it is, if any. No known text is used twice.
///
/// A text that occurs several times ("Yes.") goes with the one that has the same neighbours. Unlike a line diff, this
/// follows chapters that have moved, and takes linear time even on two unrelated books.
std::vector<std::optional<size_t>> match_texts(std::span<const std::string> known, std::span<const std::string> fresh);

}  // namespace tomeglot
