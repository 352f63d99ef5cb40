#include <fmt/core.h>

#include <unordered_map>

#include "checks/each_check.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// The first passage of so many characters that comes again later.
std::string_view passage_said_twice(std::string_view text, size_t length) {
  std::vector<size_t> starts{0};
  for (size_t at = 0; at < text.size(); starts.push_back(at)) {
    next_character(text, at);
  }
  std::unordered_map<std::string_view, size_t> first_seen;
  for (size_t index = 0; index + length < starts.size(); ++index) {
    const std::string_view passage = text.substr(starts[index], starts[index + length] - starts[index]);
    if (first_seen.emplace(passage, index).first->second + length <= index) {
      return passage;
    }
  }
  return {};
}

/// About seven words.
size_t clause_length(const Language& language) {
  return language.spaces_between_sentences ? 40 : 16;
}

}  // namespace

/// A sentence that comes twice is far short of a loop. Authors repeat themselves too, and less exactly than a
/// translation may, so half as much in the source excuses it.
Complaint check_doubled(const Sample& sample) {
  const std::string_view passage = passage_said_twice(sample.translation, clause_length(sample.languages.target));
  if (passage.empty() || !passage_said_twice(sample.source, clause_length(sample.languages.source) * 5 / 8).empty()) {
    return std::nullopt;
  }
  return fmt::format("\"{}…\" comes twice, but once in the source", passage);
}

}  // namespace tomeglot
