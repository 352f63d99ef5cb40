#include "pipeline/stages/variants.hpp"

#include <set>

#include "book/reserved.hpp"
#include "book/wording.hpp"
#include "pipeline/prompting/schemas.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_most_variants = 5;

/// In characters. Anything longer is the sentence around the phrase, or talk.
size_t longest_variant(std::string_view phrase) {
  constexpr size_t k_slack = 25;
  return 2 * count_characters(phrase) + k_slack;
}

}  // namespace

Question ask_for_variants(std::string source, std::string translation, std::string phrase) {
  const size_t longest = longest_variant(phrase);
  return {
      .prompt = "variants",
      .values = {{"source", std::move(source)}, {"translation", std::move(translation)}, {"phrase", std::move(phrase)}},
      .schema = to_text(object_schema({{"variants", array_schema(string_schema(longest + 1), k_most_variants)}})),
      .reply_tokens = static_cast<double>(k_most_variants * longest)};
}

std::vector<std::string> read_variants(std::string_view reply, std::string_view phrase) {
  std::vector<std::string> variants;
  std::set<std::string> seen{wording_of(phrase), ""};
  for (const Json& item : read_list(reply, "variants").value_or(Json::array())) {
    const std::string variant = tidy_line(text_of(item));
    if (count_characters(variant) <= longest_variant(phrase) && !find_reserved(variant) &&
        seen.insert(wording_of(variant)).second) {
      variants.push_back(variant);
    }
  }
  return variants;
}

}  // namespace tomeglot
