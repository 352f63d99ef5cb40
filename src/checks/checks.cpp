#include "checks/checks.hpp"

#include <algorithm>
#include <array>

#include "checks/each_check.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

struct Check {
  std::string_view kind;
  Complaint (*run)(const Sample&);
};

constexpr std::array k_proofs{
    Check{"reserved-token", check_reserved_tokens},
    Check{"refusal", check_refusal},
    Check{"repetition", check_repetition},
    Check{"echo", check_echo},
    Check{"script", check_script},
};

constexpr std::array k_doubts{
    Check{"length", check_length},
    Check{"mixed-alphabets", check_mixed_alphabets},
    Check{"foreign-words", check_foreign_words},
    Check{"leftover", check_leftover},
    Check{"numbers", check_numbers},
    Check{"quotes", check_quotes},
    Check{"doubled", check_doubled},
    Check{"language", check_language},
    Check{"unchanged", check_unchanged},
};

/// These can find several faults, so that a correction which mends one of them shows as progress.
struct ListingCheck {
  std::string_view kind;
  std::vector<std::string> (*run)(const Sample&);
};

constexpr std::array k_listed_doubts{
    ListingCheck{"name", check_names},
    ListingCheck{"gender", check_gender},
};

}  // namespace

std::optional<Finding> find_defect(const Sample& sample) {
  if (is_blank(sample.translation) && !is_blank(sample.source)) {
    return Finding{"empty", "the translation is empty"};
  }
  for (const Check& check : k_proofs) {
    if (Complaint complaint = check.run(sample)) {
      return Finding{std::string(check.kind), std::move(*complaint)};
    }
  }
  return std::nullopt;
}

std::vector<Finding> find_doubts(const Sample& sample) {
  std::vector<Finding> doubts;
  for (const ListingCheck& check : k_listed_doubts) {
    for (std::string& complaint : check.run(sample)) {
      doubts.push_back({std::string(check.kind), std::move(complaint)});
    }
  }
  for (const Check& check : k_doubts) {
    if (Complaint complaint = check.run(sample)) {
      doubts.push_back({std::string(check.kind), std::move(*complaint)});
    }
  }
  return doubts;
}

bool is_doubt(const Finding& finding) {
  return std::ranges::count(k_doubts, finding.kind, &Check::kind) > 0 ||
         std::ranges::count(k_listed_doubts, finding.kind, &ListingCheck::kind) > 0;
}

}  // namespace tomeglot
