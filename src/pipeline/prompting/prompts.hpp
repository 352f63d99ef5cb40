#pragma once

#include <map>
#include <set>
#include <string>

#include "platform/files.hpp"
#include "text/language.hpp"

namespace tomeglot {

using PromptValues = std::map<std::string, std::string, std::less<>>;

/// The files of `prompts/`, which are built in, and a user's own in their place.
///
/// `{{name}}` is filled in once, so braces in a book stay as they are. A block between blank lines is left out when
/// its values are all empty, heading and all. Mustache was rejected: it takes a mistyped name for an empty one.
class Prompts {
 public:
  /// `folder` holds the overrides, and may be empty. A mistake in any of them is an error now, not in the night.
  explicit Prompts(const fs::path& folder = {});

  /// By file name.
  const std::map<std::string, std::string>& files() const { return m_files; }

  /// Whether the user has reworded the system or the user message of that name.
  bool is_changed(const std::string& prompt) const;

  /// That of the regional form, or else that of the language. Empty if it has none.
  std::string style_guide(const Language& target) const;

  /// A user's own words for either stage must reach the model, so those can call for a request each.
  bool lets_review_proofread() const {
    return is_changed("review-and-proofread") || !(is_changed("review") || is_changed("proofread"));
  }

  std::string fill(const std::string& file, const PromptValues& values) const;

 private:
  std::map<std::string, std::string> m_files;
  std::set<std::string> m_changed;
};

}  // namespace tomeglot
