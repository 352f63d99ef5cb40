#include <fmt/core.h>

#include <algorithm>

#include "checks/finding_kinds.hpp"
#include "checks/speeches.hpp"

namespace tomeglot {
namespace {

Complaint compare_forms(const Utterance& utterance, const WordLists& lists) {
  std::string_view formal;
  std::string_view informal;
  for (const std::span<const Token> part : utterance.parts) {
    for (size_t index = 0; index < part.size(); ++index) {
      if (lists.has("you.informal", part[index].folded)) {
        informal = part[index].text;
      } else if (lists.has("you.formal", part[index].folded)) {
        if (is_said_to_several(part, index, lists)) {
          return std::nullopt;
        }
        formal = part[index].text;
      }
    }
  }
  return formal.empty() || informal.empty()
             ? std::nullopt
             : Complaint(fmt::format(R"(one speech has both forms of address, "{}" and "{}")", formal, informal));
}

}  // namespace

Complaint check_address(const Sample& sample) {
  const WordLists& lists = WordLists::of(sample.languages.target);
  const std::vector<Token> tokens =
      tokenize(lists.words("you.formal").empty() ? "" : std::string_view(sample.translation));
  for (const Utterance& utterance : utterances_in(sample.translation, tokens, lists)) {
    if (Complaint complaint = compare_forms(utterance, lists)) {
      return complaint;
    }
  }
  return std::nullopt;
}

}  // namespace tomeglot
