#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "util/names.hpp"

namespace tomeglot {

enum class Gender { unknown, male, female, neuter, plural };
constexpr Names<Gender, 5> k_genders{{"unknown", "male", "female", "neuter", "plural"}};

/// Knows the spellings of other tools: "she", "F", "муж". Anything else is unknown.
Gender parse_gender(std::string_view text);

struct GlossaryEntry {
  std::string source;
  std::string target;  ///< empty while nobody has translated it
  std::string category;
  Gender gender = Gender::unknown;
  std::vector<std::string> aliases;
  std::string note;
};

}  // namespace tomeglot
