#pragma once

#include "book/book.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// Stands in for a model: swaps each letter for another one, from the alphabet of `target`.
Translations pseudo_translate(const Book& book, const Language& target);

}  // namespace tomeglot
