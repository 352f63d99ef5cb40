#include "text/natural_order.hpp"

#include <unicode/uchar.h>

#include <algorithm>

#include "text/unicode.hpp"

namespace tomeglot {
namespace {

/// Negative for what is no numeral.
double value_of_numeral(char32_t character) {
  const auto point = static_cast<UChar32>(character);
  return u_isdigit(point) != 0 || is_unspaced(character) || character == U'〇' ? u_getNumericValue(point) : -1;
}

/// Of "120", "一二〇" and "百二十" alike.
double value_of_numerals(std::u32string_view numerals) {
  double total = 0;
  double digits = 0;
  for (const char32_t numeral : numerals) {
    const double value = value_of_numeral(numeral);
    total += value < 10 ? 0 : std::max(digits, 1.0) * value;
    digits = value < 10 ? digits * 10 + value : 0;
  }
  return total + digits;
}

}  // namespace

std::u32string natural_key(std::string_view name) {
  constexpr double k_largest = 1e18;
  const std::u32string characters = to_utf32(fold_case(name));
  std::u32string key;
  for (auto at = characters.begin(); at != characters.end();) {
    const auto end = std::find_if(at, characters.end(), [](char32_t each) { return value_of_numeral(each) < 0; });
    if (end == at) {
      key += *at == '/' ? 0 : *at;
      ++at;
      continue;
    }
    const auto number = static_cast<uint64_t>(std::min(value_of_numerals({at, end}), k_largest));
    key += {U'0', static_cast<char32_t>(number >> 32U), static_cast<char32_t>(number)};
    at = end;
  }
  return key;
}

}  // namespace tomeglot
