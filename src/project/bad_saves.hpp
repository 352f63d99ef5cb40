#pragma once

#include "project/keyed_rows.hpp"

// What an accident does to a file, told by comparing it with the version that it was made from.
// Each throws an InputError with the cause.
namespace tomeglot {

/// Refuses a file that is empty, or that stops in the middle of a row. One that stops between two rows cannot be told
/// from one whose last rows were deleted.
void require_whole_save(std::string_view bytes, std::string_view before, std::string_view file);

/// Refuses a cell that has `?` where it had a letter: `??????` for Моррин, `?ukasz` for Łukasz.
void require_same_letters(const KeyedRows& rows, const KeyedRows& before, std::string_view file);

}  // namespace tomeglot
