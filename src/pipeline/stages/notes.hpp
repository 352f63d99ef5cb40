#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checks/finding.hpp"
#include "util/json.hpp"

namespace tomeglot {

/// The longest text that a reviewer can give in one field.
constexpr size_t k_longest_field = 200;

/// What a model has pointed at in a paragraph. An edit is a note with no problem.
struct ReviewNote {
  std::string problem;
  std::string find;
  std::string replace;
  size_t paragraph = 0;  ///< its place among those of the request

  /// Whether code can make the change.
  bool is_exact() const;

  /// The model has only approved, has written down what stands there, or has copied from the prompt's list of people.
  bool says_nothing() const;

  /// A note that opens with "pun:" or the like is for a person, and no model is asked to correct it.
  std::optional<Finding> for_a_person() const;

  /// As the message of a finding.
  std::string describe() const;
};

/// The items of a reply's list, each once, for a request about these paragraphs.
std::vector<ReviewNote> notes_among(const Json& items, std::span<const std::string> sources,
                                    std::span<const std::string> texts);

/// Whether a rewrite has dealt with the place that such a message points at. Both texts may have tags.
bool is_dealt_with(std::string_view message, std::string_view before, std::string_view after);

}  // namespace tomeglot
