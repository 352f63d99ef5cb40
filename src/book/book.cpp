#include "book/book.hpp"

#include "book/tags.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {

bool is_roman_numeral(std::string_view text) {
  text = trim(text, " .[]()");
  if (text.empty()) {
    return false;
  }
  for (const std::string_view digits :
       {"CCC CC CD CM DCCC DCC DC C D", "XXX XX XL XC LXXX LXX LX X L", "III II IV IX VIII VII VI I V"}) {
    for (const std::string_view digit : split(digits, ' ')) {
      if (text.starts_with(digit)) {
        text.remove_prefix(digit.size());
        break;
      }
    }
  }
  return text.empty();
}

bool has_words(std::string_view plain, UnitRole role) {
  return has_letters(plain) && (role == UnitRole::paragraph || !is_roman_numeral(plain));
}

void Book::add(Unit unit) {
  constexpr size_t k_longest_title = 80;
  const std::string plain = plain_text(unit.text);
  if (unit.skipped.empty() && !has_words(plain, unit.role)) {
    unit.skipped = "no words";
  }
  if (chapters.empty()) {
    chapters.emplace_back();
  }
  std::string& title = chapters.back();
  if (unit.role == UnitRole::heading && title.empty()) {
    title = keep_start(plain, k_longest_title);
  } else if (unit.role == UnitRole::heading && !has_words(title, unit.role) && !chapter_has_prose()) {
    title = keep_start(title + (title.ends_with('.') ? " " : ": ") + plain, k_longest_title);  // "IV: The Storm"
  }
  unit.chapter = static_cast<int>(chapters.size());
  units.push_back(std::move(unit));
}

bool Book::chapter_has_prose() const {
  for (auto unit = units.rbegin(); unit != units.rend() && unit->chapter == std::ssize(chapters); ++unit) {
    if (unit->role == UnitRole::paragraph) {
      return true;
    }
  }
  return false;
}

}  // namespace tomeglot
