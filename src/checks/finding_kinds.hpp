#pragma once

#include <array>
#include <set>

#include "checks/checks.hpp"

// Each check is a pure function in a file of its own. It returns what is wrong, or nothing.
// To add one, declare it here, give it a row below, and name its kind in finding.hpp.
namespace tomeglot {

using Complaint = std::optional<std::string>;

Complaint check_empty(const Sample& sample);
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
Complaint check_address(const Sample& sample);

// These can find several faults, so that a correction which mends one of them shows as progress.
std::vector<std::string> check_names(const Sample& sample);
std::vector<std::string> check_gender(const Sample& sample);
std::vector<std::string> check_additions(const Sample& sample);

/// The values of the words for numbers in a text.
std::set<int64_t> numbers_spelled_in(std::string_view text, const WordLists& lists);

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

/// For a check that finds one fault at most.
template <Complaint (*Check)(const Sample&)>
std::vector<std::string> one(const Sample& sample) {
  Complaint complaint = Check(sample);
  return complaint ? std::vector{std::move(*complaint)} : std::vector<std::string>{};
}

/// The checks run in this order.
inline constexpr auto k_finding_kinds = std::to_array<FindingKindRow>({
    {FindingKind::empty, "empty", "Empty", 1, Finder::proof, Mender::person, one<check_empty>},
    {FindingKind::reserved_token, "reserved-token", "Reserved token", 1, Finder::proof, Mender::person,
     one<check_reserved_tokens>},
    {FindingKind::refusal, "refusal", "Refusal", 1, Finder::proof, Mender::person, one<check_refusal>},
    {FindingKind::repetition, "repetition", "Repetition", 1, Finder::proof, Mender::person, one<check_repetition>},
    {FindingKind::echo, "echo", "Echo", 1, Finder::proof, Mender::person, one<check_echo>},
    {FindingKind::script, "script", "Script", 1, Finder::proof, Mender::person, one<check_script>},
    {FindingKind::name, "name", "Name", 2, Finder::doubt, Mender::both, check_names},
    {FindingKind::gender, "gender", "Gender", 2, Finder::doubt, Mender::both, check_gender},
    {FindingKind::address, "address", "Form of address", 2, Finder::doubt, Mender::correction, one<check_address>},
    {FindingKind::length, "length", "Length", 2, Finder::doubt, Mender::correction, one<check_length>},
    {FindingKind::mixed_alphabets, "mixed-alphabets", "Mixed alphabets", 1, Finder::doubt, Mender::correction,
     one<check_mixed_alphabets>},
    {FindingKind::foreign_words, "foreign-words", "Foreign words", 1, Finder::doubt, Mender::correction,
     one<check_foreign_words>},
    {FindingKind::leftover, "leftover", "Left in the source language", 2, Finder::doubt, Mender::correction,
     one<check_leftover>},
    {FindingKind::numbers, "numbers", "Numbers", 2, Finder::doubt, Mender::correction, one<check_numbers>},
    {FindingKind::quotes, "quotes", "Quotes", 1, Finder::doubt, Mender::correction, one<check_quotes>},
    {FindingKind::doubled, "doubled", "Doubled", 1, Finder::doubt, Mender::correction, one<check_doubled>},
    {FindingKind::additions, "additions", "Added by the model", 2, Finder::doubt, Mender::correction, check_additions},
    {FindingKind::language, "language", "Language", 3, Finder::doubt, Mender::correction, one<check_language>},
    {FindingKind::unchanged, "unchanged", "Same as the source", 3, Finder::doubt, Mender::person, one<check_unchanged>},
    {FindingKind::untranslated, "untranslated", "Untranslated", 3, Finder::draft, Mender::person},
    {FindingKind::alignment, "alignment", "Alignment", 3, Finder::draft, Mender::person},
    {FindingKind::fallback, "fallback", "Drafted by the other model", 2, Finder::draft, Mender::person},
    {FindingKind::tags, "tags", "Formatting", 1, Finder::draft, Mender::person},
    {FindingKind::stage_failed, "stage-failed", "Stage failed", 1, Finder::stage, Mender::person},
    {FindingKind::stage_retried, "stage-retried", "Stage being tried again", 1, Finder::stage, Mender::person},
    {FindingKind::note, "note", "Reviewer’s note", 2, Finder::reviewer, Mender::correction},
    {FindingKind::pun, "pun", "Pun", 2, Finder::reviewer, Mender::person},
    {FindingKind::verse, "verse", "Verse", 2, Finder::reviewer, Mender::person},
    {FindingKind::coinage, "coinage", "Coined word", 2, Finder::reviewer, Mender::person},
    {FindingKind::renamed, "renamed", "Name changed", 2, Finder::glossary, Mender::amendment},
    {FindingKind::regendered, "regendered", "Gender changed", 2, Finder::glossary, Mender::amendment},
    {FindingKind::agreement, "agreement", "Agreement", 2, Finder::glossary, Mender::person},
    {FindingKind::source_changed, "source-changed", "Source changed", 3, Finder::source, Mender::person},
    {FindingKind::proposal, "proposal", "Proposed change", 3, Finder::project, Mender::person},
    {FindingKind::skipped, "skipped", "Skipped", 1, Finder::project, Mender::person},
    {FindingKind::other, "other", "Other", 1, Finder::project, Mender::person},
});

}  // namespace tomeglot
