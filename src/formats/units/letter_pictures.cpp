#include "formats/units/letter_pictures.hpp"

#include <algorithm>

#include "manuscript/elements.hpp"
#include "text/plain_letters.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Of all that is read in one paragraph.
void collect_leaves(XmlNode& node, std::vector<XmlNode*>& leaves) {
  if (node.name == "img" || node.name == "br" || !node.text.empty()) {
    leaves.push_back(&node);
  } else if (!is_one_of(node.name, "rp rt")) {
    std::ranges::for_each(node.children, [&](XmlNode& child) { collect_leaves(child, leaves); });
  }
}

/// A picture of a letter between spaces may be a formula.
bool stands_for(std::string_view letters, const XmlNode& picture, char32_t before, char32_t after) {
  constexpr size_t k_most_letters = 4;
  const std::u32string characters = to_utf32(letters);
  if (characters.empty() || characters.size() > k_most_letters || !std::ranges::all_of(characters, is_word_part) ||
      is_one_of(letters, "外字 画像 挿絵 図 絵 图 圖 图片 圖片")) {
    return false;
  }
  if (contains(ascii_lower(fmt::format("{} {}", picture.attribute("class"), picture.attribute("src"))), "gaiji")) {
    return characters.size() == 1 || is_unspaced(characters[0]);
  }
  const bool is_in_text =
      is_unspaced(characters[0]) ? !is_space(before) || !is_space(after) : is_letter(before) || is_letter(after);
  return characters.size() == 1 && is_in_text;
}

void spell_in_paragraph(std::span<XmlNode> run) {
  std::vector<XmlNode*> leaves;
  std::ranges::for_each(run, [&](XmlNode& node) { collect_leaves(node, leaves); });
  bool has_begun = false;
  for (size_t index = 0; index < leaves.size(); ++index) {
    XmlNode& leaf = *leaves[index];
    has_begun |= has_letters(leaf.text);
    if (leaf.name != "img") {
      continue;
    }
    const std::string letters = tidy_line(plain_letters(description_of(leaf)));
    const std::string_view before = index > 0 ? std::string_view(leaves[index - 1]->text) : "";
    const std::string_view after = index + 1 < leaves.size() ? std::string_view(leaves[index + 1]->text) : "";
    const bool may_be_drop_cap = !has_begun && !is_unspaced(character_at(letters, 0));
    if (!may_be_drop_cap &&
        stands_for(letters, leaf, character_before(before, before.size()), character_at(after, 0))) {
      leaf = text_in_place_of(leaf, letters);
    }
  }
}

}  // namespace

void spell_letter_pictures(XmlNode& root) {
  for (auto start = root.children.begin(); start != root.children.end();) {
    const auto end = std::find_if_not(start, root.children.end(), is_inline);
    if (std::any_of(start, end, [](const XmlNode& node) { return node.name == "img" || node.find("img").exists(); })) {
      spell_in_paragraph({start, end});
    }
    if (end == root.children.end()) {
      return;
    }
    spell_letter_pictures(*end);
    start = end + 1;
  }
}

}  // namespace tomeglot
