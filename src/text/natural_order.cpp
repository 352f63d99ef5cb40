#include "text/natural_order.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// In the order of a book. The chapters stand before the epilogue.
constexpr std::array<std::string_view, 9> k_named_parts{
    "dedication посвящение присвята widmung dédicace dedicatoria dedicatória dedica dedykacja 献辞",
    "foreword preface предисловие передмова vorwort préface avant-propos prefacio prefácio prefazione przedmowa "
    "předmluva voorwoord förord önsöz まえがき 前書き 前言 序言 序文 서문 머리말",
    "introduction intro введение вступление вступ einleitung introducción introdução introduzione wstęp úvod inleiding "
    "はじめに 引言",
    "prologue prolog prelude пролог prólogo prologo proloog プロローグ 序章 序幕 楔子 引子 프롤로그 서장",
    "epilogue epilog эпилог епілог épilogue epílogo epilogo epiloog エピローグ 終章 终章 最終話 最終章 尾声 尾聲 "
    "에필로그 종장",
    "番外 外伝 外传 외전",
    "afterword postscript послесловие післямова nachwort postface posfacio posfácio postfazione posłowie doslov "
    "nawoord efterord sonsöz あとがき 後書き おわりに 后记 後記 후기",
    "appendix приложение додаток anhang annexe apéndice apêndice appendice dodatek 付録 附录 附錄 부록",
    "acknowledgments acknowledgements благодарности подяки danksagung remerciements agradecimientos agradecimentos "
    "ringraziamenti podziękowania 謝辞 致谢"};
constexpr size_t k_parts_before_chapters = 4;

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

std::u32string natural_key(std::string_view folded) {
  constexpr double k_largest = 1e18;
  const std::u32string characters = to_utf32(folded);
  std::u32string key;
  for (auto at = characters.begin(); at != characters.end();) {
    const auto end = std::find_if(at, characters.end(), [](char32_t each) { return value_of_numeral(each) < 0; });
    if (end == at) {
      key += *at;
      ++at;
      continue;
    }
    const auto number = static_cast<uint64_t>(std::min(value_of_numerals({at, end}), k_largest));
    key += {U'0', static_cast<char32_t>(number >> 32U), static_cast<char32_t>(number)};
    at = end;
  }
  return key;
}

struct NamedPart {
  size_t at = std::string_view::npos;
  size_t end = 0;
  char32_t rank = 0;  ///< below or above every character of a name
};

/// The first in the name.
NamedPart find_named_part(std::string_view name) {
  constexpr char32_t k_past_unicode = 0x110000;
  NamedPart first;
  for (size_t index = 0; index < k_named_parts.size(); ++index) {
    for (const std::string_view word : split(k_named_parts.at(index), ' ')) {
      const size_t at = name.find(word);
      const size_t end = at + word.size();
      if (at < first.at && (is_unspaced(character_at(word, 0)) ||
                            (!is_letter(character_before(name, at)) && !is_letter(character_at(name, end))))) {
        first = {at, end, static_cast<char32_t>(index + (index < k_parts_before_chapters ? 1 : k_past_unicode))};
      }
    }
  }
  return first;
}

/// `all` are sorted.
std::u32string key_of_path(std::string_view path, const std::vector<std::string>& all) {
  std::u32string key;
  for (const std::string_view name : split(path, '/')) {
    const NamedPart part = find_named_part(name);
    if (part.rank == 0) {
      key += natural_key(name) + U'\0';
      continue;
    }
    // What leads the name counts if it is a number or other files have it too: "Book 2", but not "The author's".
    const std::string_view lead = name.substr(0, name.substr(0, part.at).find_last_not_of(" -_.,([") + 1);
    const std::string_view start(path.begin(), lead.end());
    const auto alike = std::ranges::lower_bound(all, start);
    const bool is_shared = alike + 1 != all.end() && alike[1].starts_with(start);
    const std::u32string lead_key = natural_key(lead);
    key += is_shared || lead_key.find(U'0') != std::u32string::npos ? lead_key : U"";
    key += part.rank + natural_key(name.substr(part.end)) + U'\0';
  }
  return key;
}

}  // namespace

std::vector<size_t> in_reading_order(std::span<const std::string> paths) {
  const std::vector<std::string> folded = transformed(paths, fold_case);
  std::vector<std::string> sorted = folded;
  std::ranges::sort(sorted);
  const auto keys = transformed(folded, [&](const std::string& path) { return key_of_path(path, sorted); });
  std::vector<size_t> order(paths.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::stable_sort(order, {}, [&](size_t index) -> const std::u32string& { return keys[index]; });
  return order;
}

}  // namespace tomeglot
