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

/// The categories that we write. A person's own are kept as they are.
constexpr std::string_view k_character = "character";
constexpr std::string_view k_location = "location";
constexpr std::string_view k_organization = "organization";
constexpr std::string_view k_term = "term";

/// Knows the spellings of other tools: "PERSON", "place", "地名".
std::optional<std::string> parse_category(std::string_view text);

/// One line, with plain spaces for the no-break ones that spreadsheets and web pages leave.
std::string tidy_term(std::string_view text);

/// Who had the last word on an entry. A learned one was read out of a published translation.
enum class Origin { person, scan, model, learned };
constexpr Names<Origin, 4> k_origins{{"person", "scan", "model", "learned"}};

/// Another name for the same person or thing. One that is made of the entry's own words needs no target: with
/// `Mara Voss = Мара Восс`, "Captain Voss" is known to hold Восс.
struct Alias {
  std::string source;
  std::string target;

  bool operator==(const Alias&) const = default;
};

struct GlossaryEntry {
  std::string source;
  std::string target;  ///< empty while nobody has translated it
  std::string category;
  Gender gender = Gender::unknown;
  std::vector<Alias> aliases;
  std::vector<std::string> forms;  ///< of the target, where its endings do not give them: Льва, Львом
  std::string reading;             ///< from ruby
  std::string note;
  std::string same_as;  ///< another entry that is the same person; see people.hpp
  size_t mentions = 0;  ///< in the book where it was found
  Origin origin = Origin::person;
  std::vector<std::pair<std::string, std::string>> other_cells;  ///< a person's own columns, by their headers

  bool operator==(const GlossaryEntry&) const = default;
};

/// By its category, or by its gender if it has none.
bool is_character(const GlossaryEntry& entry);

/// "Miss Bennet", "Lizzy = Лиззи".
std::vector<std::string> spell_aliases(const GlossaryEntry& entry);

}  // namespace tomeglot
