#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

/// The longest text that a reviewer can give in one field.
constexpr size_t k_longest_field = 200;

/// What a model has pointed at in a paragraph. An edit is a note with no problem.
struct ReviewNote {
  std::string problem;
  std::string find;
  std::string replace;

  /// Whether code can make the change.
  bool is_exact() const;

  /// The model has written down what stands there, or has copied from the prompt's list of people.
  bool says_nothing() const;

  /// As the message of a finding.
  std::string describe() const;
};

/// Whether a rewrite has dealt with the place that such a message points at. Both texts may have tags.
bool is_dealt_with(std::string_view message, std::string_view before, std::string_view after);

}  // namespace tomeglot
