#pragma once

#include "checks/checks.hpp"

// Each check is a pure function in a file of its own. It returns what is wrong, or nothing.
namespace tomeglot {

using Complaint = std::optional<std::string>;

Complaint check_reserved_tokens(const Sample& sample);
Complaint check_refusal(const Sample& sample);
Complaint check_script(const Sample& sample);
Complaint check_mixed_alphabets(const Sample& sample);
Complaint check_foreign_words(const Sample& sample);
Complaint check_language(const Sample& sample);
Complaint check_length(const Sample& sample);
Complaint check_repetition(const Sample& sample);
Complaint check_doubled(const Sample& sample);
Complaint check_leftover(const Sample& sample);
Complaint check_numbers(const Sample& sample);
Complaint check_quotes(const Sample& sample);

std::vector<std::string> check_names(const Sample& sample);
std::vector<std::string> check_gender(const Sample& sample);

/// The longest repetition, in characters, that a translation of `source` may have.
size_t allowed_repetition(std::string_view source, std::optional<double> length_ratio);

/// What it means that a translation consists of the source's own words.
enum class Echo {
  none,      ///< it does not
  rightful,  ///< a motto in a third language, or a name
  doubtful,  ///< too short to tell
  certain,
};

Echo judge_echo(const Sample& sample);
Complaint check_echo(const Sample& sample);
Complaint check_unchanged(const Sample& sample);

}  // namespace tomeglot
