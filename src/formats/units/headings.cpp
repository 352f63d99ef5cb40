#include "formats/units/headings.hpp"

#include <algorithm>
#include <utility>

#include "book/book.hpp"
#include "manuscript/elements.hpp"
#include "text/alphabet.hpp"
#include "text/plain_letters.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_heading = 80;
constexpr std::string_view k_numbered_divisions =
    "act book canto chapter episode letter part scene stave volume глава книга письмо том часть розділ частина buch "
    "kapitel teil chapitre livre partie capítulo capitolo libro livro parte część księga rozdział kapitola bölüm "
    "hoofdstuk fejezet luku chương bab الفصل";
constexpr std::string_view k_lone_divisions =
    "afterword epilogue foreword interlude introduction preface prologue вступление послесловие предисловие пролог "
    "эпилог epilog nachwort prolog vorwort épilogue préface epílogo prólogo プロローグ エピローグ あとがき 序章 終章 "
    "閑話 楔子 "
    "尾声 프롤로그 에필로그";
constexpr std::u32string_view k_han_digits = U"0123456789０１２３４５６７８９〇零一二三四五六七八九十百千两壱弐参 ";

/// 第一話, 第12章 and 제3화, each perhaps with a title after it.
bool is_numbered_in_han(std::u32string_view text) {
  const size_t counter = text.find_first_not_of(k_han_digits, 1);
  const bool is_counted = (text.starts_with(U'第') || text.starts_with(U'제')) && counter > 1 &&
                          counter < text.size() && is_any_of(text[counter], U"話话章回節节部巻卷幕夜集화장편회");
  const bool is_bare =
      counter == std::u32string_view::npos && text.size() <= 4 && text[0] > 0x3000 && is_any_of(text[0], k_han_digits);
  return is_bare || (is_counted && !text.ends_with(U'。'));
}

/// "1화", "12話　雨", "【第3話】", or the novel's name and then "4화". In a sentence the counter has a particle after
/// it, or the line ends with a stop.
bool is_numbered_episode(std::u32string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(U"#[<〈《【〔■□◆◇●○★☆ 　"), text.size()));
  const bool is_sentence = text.empty() || is_any_of(text.back(), U".。!！?？…\"”」』");
  for (size_t counter = 1; counter < text.size(); ++counter) {
    const size_t before = text.find_last_not_of(k_han_digits, counter - 1);
    const bool is_first = before == std::u32string_view::npos || (before == 0 && is_any_of(text[0], U"第제"));
    const char32_t after = counter + 1 < text.size() ? text[counter + 1] : U'\0';
    const char32_t digit = text[counter - (counter > 1 && text[counter - 1] == ' ' ? 2 : 1)];
    if (digit == ' ' || !is_any_of(digit, k_han_digits) || !is_any_of(text[counter], U"話话章화장편회")) {
      continue;
    }
    if (is_first) {
      return is_any_of(after, U".:：-–—]>〉》】〕") ||
             (!is_sentence && !is_letter(after) && !is_any_of(after, U",、，"));
    }
    if (after == 0 && digit_value(digit) && is_any_of(text[counter], U"話话화") && is_space(text[before + 1])) {
      return true;
    }
  }
  return false;
}

bool reads_as_heading(std::string_view untidy) {
  return trim(untidy).size() <= 4 * k_longest_heading && looks_like_heading(tidy_line(untidy));
}

void collect_paragraphs(XmlNode& node, std::vector<XmlNode*>& paragraphs) {
  if (node.name == "p") {
    paragraphs.push_back(&node);
  } else if (!is_one_of(node.name, "aside head table")) {
    std::ranges::for_each(node.children, [&](XmlNode& child) { collect_paragraphs(child, paragraphs); });
  }
}

}  // namespace

bool looks_like_heading(std::string_view written) {
  if (written.size() > 4 * k_longest_heading || count_characters(written) > k_longest_heading) {
    return false;
  }
  const std::string plain = plain_letters(written);
  const std::string_view text = plain;
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty()) {
    return false;
  }
  const std::u32string characters = to_utf32(text);
  if (text.starts_with("# ") || is_roman_numeral(text) || is_numbered_in_han(characters) ||
      is_numbered_episode(characters)) {
    return true;
  }
  const std::string first = fold_case(words[0]);
  const char32_t letter = character_at(text, 0);
  if (!is_letter(letter) || to_upper(letter) != letter) {
    return false;
  }
  // "Chapter 2", "Part One" and "Глава первая" are headings; "Part of me knew." and "Act now!" are not.
  const std::string_view rest = trim(text.substr(words[0].size()));
  const bool is_numbered = !rest.empty() && (is_ascii_digit(rest[0]) || starts_with_capital(rest) ||
                                             (words.size() == 2 && !rest.ends_with('!') && !rest.ends_with('?')));
  return (is_one_of(first, k_numbered_divisions) && is_numbered) ||
         (is_one_of(first, k_lone_divisions) && words.size() == 1);
}

size_t count_headings(const XmlNode& root) {
  return heading_level_of(root) > 0
             ? 1
             : sum_of(root.children, [](const XmlNode& node) -> size_t { return count_headings(node); });
}

void promote_headings(XmlNode& root) {
  if (count_headings(root) > 0) {
    promote_episodes(root);
    return;
  }
  std::vector<XmlNode*> paragraphs;
  collect_paragraphs(root, paragraphs);
  for (XmlNode* paragraph : paragraphs) {
    paragraph->name = reads_as_heading(paragraph->inner_text()) ? "h2" : "p";
  }
}

void promote_episodes(XmlNode& root) {
  std::vector<XmlNode*> paragraphs;
  if (count_headings(root) <= 1) {
    collect_paragraphs(root, paragraphs);
  }
  std::vector<XmlNode*> episodes;
  XmlNode* candidate = nullptr;
  for (XmlNode* paragraph : paragraphs) {
    const std::string text = paragraph->inner_text();
    if (reads_as_heading(text)) {
      candidate = is_link(paragraph->find("a")) || is_roman_numeral(trim(text)) ? nullptr : paragraph;
    } else if (candidate != nullptr && has_letters(text)) {
      episodes.push_back(std::exchange(candidate, nullptr));
    }
  }
  for (XmlNode* episode : episodes.size() > 1 ? episodes : std::vector<XmlNode*>()) {
    episode->name = "h2";
  }
}

}  // namespace tomeglot
