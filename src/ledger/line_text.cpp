#include <algorithm>

#include "ledger/visible_text.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot::ledger {
namespace {

bool is_all_kana(std::string_view text) {
  return std::ranges::all_of(to_utf32(text),
                             [](char32_t each) { return !is_letter(each) || (each >= U'ぁ' && each <= U'ヿ'); });
}

/// Takes out Aozora Bunko's notes for the typesetter, ［＃…］, and its ruby: 山《やま》, or ｜山《yama》 in any script.
std::string without_aozora_marks(std::string_view line, std::vector<std::string>& exempt) {
  constexpr size_t k_reach = 400;
  std::string kept;
  bool has_bar = false;
  while (!line.empty()) {
    const bool is_ruby = line.starts_with("《");
    const std::string_view closer = is_ruby ? "》" : "］";
    const size_t end =
        is_ruby || line.starts_with("［＃") ? line.substr(0, k_reach).find(closer) : std::string_view::npos;
    has_bar |= line.starts_with("｜");
    if (end != std::string_view::npos && (!is_ruby || has_bar || is_all_kana(line.substr(0, end)))) {
      has_bar &= !is_ruby;
      line.remove_prefix(exempt.emplace_back(line.substr(0, end + closer.size())).size());
    } else {
      kept += line[0];
      line.remove_prefix(1);
    }
  }
  return kept;
}

}  // namespace

VisibleText text_of_lines(std::string_view text) {
  VisibleText found;
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (has_letters(line)) {
      const bool has_marks = contains_any(line, {"《", "［＃"});
      found.paragraphs.push_back({has_marks ? without_aozora_marks(line, found.exempt) : std::string(line), number});
    }
  }
  return found;
}

}  // namespace tomeglot::ledger
