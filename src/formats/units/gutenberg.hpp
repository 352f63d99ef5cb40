#pragma once

#include <span>

#include "book/book.hpp"

namespace tomeglot {

/// Project Gutenberg's header and licence are not the book, and its terms let no one reword them.
void skip_gutenberg_wrapper(std::span<Unit> units);

}  // namespace tomeglot
