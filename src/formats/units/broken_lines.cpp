#include "formats/units/broken_lines.hpp"

#include <algorithm>
#include <utility>

#include "formats/units/hyphen_judge.hpp"
#include "formats/units/inline_text.hpp"
#include "formats/units/line_shapes.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The first or the last text that is read, or nothing.
XmlNode* outermost_text(std::span<XmlNode> nodes, bool is_last) {
  for (size_t step = 0; step < nodes.size(); ++step) {
    XmlNode& node = nodes[is_last ? nodes.size() - 1 - step : step];
    if (node.is_text() && !trim(node.text).empty()) {
      return &node;
    }
    if (XmlNode* text = is_opaque(node) || node.name == "rt" ? nullptr : outermost_text(node.children, is_last)) {
      return text;
    }
  }
  return nullptr;
}

class LineJoiner {
 public:
  LineJoiner(const XmlNode& root, std::string_view bytes) : m_root(root), m_bytes(bytes) {}

  void join_within(XmlNode& node) {
    if (node.is_text()) {
      join_wrapped_words(node.text);
    } else if (!is_verse(node) && !is_invisible(node) && reason_to_skip(node).empty() && heading_level_of(node) == 0 &&
               !is_one_of(node.name, "head pre")) {
      std::ranges::for_each(node.children, [&](XmlNode& child) { join_within(child); });
      join_at_breaks(node.children);
      join_blocks(node.children);
    }
  }

 private:
  /// It reads the page when it is first asked, which is before anything has changed.
  const HyphenJudge& hyphens() { return m_hyphens ? *m_hyphens : m_hyphens.emplace(m_root); }

  void join_wrapped_words(std::string& text) {
    std::string joined;
    size_t copied = 0;
    for (size_t at = text.find('-'); at != std::string::npos; at = text.find('-', at + 1)) {
      if (is_any_of(character_at(text, at + 1), U"\r\n") && is_letter(character_before(text, at))) {
        const size_t next = std::min(text.find_first_not_of(k_ascii_spaces, at + 1), text.size());
        std::string line = text.substr(copied, next - copied);
        hyphens().end_line(line, std::string_view(text).substr(next));
        joined += line;
        copied = next;
      }
    }
    if (copied > 0) {
      text = joined + text.substr(copied);
    }
  }

  /// Returns what stands for the bytes between the two lines.
  XmlNode joint(std::span<XmlNode> line, std::span<XmlNode> next, const XmlNode& replaced) {
    const HyphenJudge& judge = hyphens();
    XmlNode node = text_in_place_of(replaced, " ");
    XmlNode* last = outermost_text(line, true);
    XmlNode* first = outermost_text(next, false);
    if (last != nullptr && first != nullptr) {
      first->text.erase(0, first->text.find_first_not_of(k_ascii_spaces));
      judge.end_line(last->text, first->text);
      node.text = last->text.ends_with(' ') ? " " : "";
      last->text.resize(last->text.size() - node.text.size());
    }
    return node;
  }

  void join_at_breaks(std::vector<XmlNode>& nodes) {
    std::vector<std::span<XmlNode>> lines;
    auto start = nodes.begin();
    for (auto node = start; node != nodes.end(); ++node) {
      if (node->name == "br") {
        lines.emplace_back(std::exchange(start, node + 1), node);
      }
    }
    if (lines.empty()) {
      return;
    }
    lines.emplace_back(start, nodes.end());
    const std::vector<std::string> texts =
        transformed(lines, [](Nodes line) { return std::ranges::all_of(line, is_inline) ? text_of_line(line) : ""; });
    const size_t width = printed_width(texts);
    for (size_t index = 0; width > 0 && index + 1 < lines.size(); ++index) {
      if (goes_on(texts[index], texts[index + 1], width)) {
        XmlNode& line_break = *(lines[index + 1].data() - 1);
        line_break = joint(lines[index], lines[index + 1], line_break);
      }
    }
  }

  static bool may_be_line(const XmlNode& node) {
    return is_one_of(node.name, "div p") && !node.children.empty() && !node.has_attribute(k_stands_alone) &&
           !is_verse(node) && reason_to_skip(node).empty() && !contains(node.attribute("style"), "position") &&
           std::ranges::all_of(node.children, is_inline);
  }

  static bool may_lie_between(const XmlNode& node) {
    return node.is_text() ? trim(node.text).empty() : is_inline(node) && is_unnoticed(node);
  }

  /// Whether the tree shows all that the file has between them, so that nothing is overwritten unseen.
  bool are_neighbours(Nodes from_first_to_second) const {
    const XmlNode& second = from_first_to_second.back();
    if (second.name != from_first_to_second.front().name) {
      return false;
    }
    size_t end = from_first_to_second.front().range.end;
    for (const XmlNode& node : from_first_to_second.subspan(1)) {
      const bool has_no_tag = &node == &second && node.start_tag().empty();
      const size_t begin = (has_no_tag ? node.children.front() : node).range.begin;
      if (begin < end || !trim(ByteRange{end, begin}.in(m_bytes)).empty()) {
        return false;
      }
      end = node.range.end;
    }
    return true;
  }

  void join_blocks(std::vector<XmlNode>& nodes) {
    const auto starts_in_sentence = [](XmlNode& node) {
      const XmlNode* first = is_one_of(node.name, "div p") ? outermost_text(node.children, false) : nullptr;
      const char32_t letter = first == nullptr ? U' ' : character_at(trim(first->text), 0);
      return is_letter(letter) && !is_capital(letter);
    };
    if (std::ranges::none_of(nodes, starts_in_sentence)) {
      return;  // as in most books, which are spared the rest
    }
    std::vector<size_t> places;
    std::vector<std::string> texts;
    for (size_t index = 0; index < nodes.size(); ++index) {
      if (!may_lie_between(nodes[index])) {
        places.push_back(index);
        texts.push_back(may_be_line(nodes[index]) ? text_of_line(nodes[index].children) : "");
      }
    }
    const size_t width = printed_width(texts);
    std::vector<bool> runs_on(nodes.size());
    for (size_t index = 0; index + 1 < places.size(); ++index) {
      runs_on[places[index]] =
          goes_on(texts[index], texts[index + 1], width) &&
          are_neighbours(Nodes(nodes).subspan(places[index], places[index + 1] - places[index] + 1));
    }
    if (std::ranges::count(runs_on, true) > 0) {
      hyphens();
      nodes = joined(std::move(nodes), runs_on);
    }
  }

  std::vector<XmlNode> joined(std::vector<XmlNode> nodes, const std::vector<bool>& runs_on) {
    std::vector<XmlNode> blocks;
    bool is_open = false;
    for (size_t index = 0; index < nodes.size(); ++index) {
      XmlNode& node = nodes[index];
      if (!is_open) {
        blocks.push_back(std::move(node));
        is_open = runs_on[index];
      } else if (XmlNode& paragraph = blocks.back(); !may_lie_between(node)) {
        paragraph.children.push_back(joint(paragraph.children, node.children, node));
        std::ranges::move(node.children, std::back_inserter(paragraph.children));
        paragraph.content.end = node.content.end;
        paragraph.range.end = node.range.end;
        is_open = runs_on[index];
      } else if (!node.is_text()) {
        paragraph.children.push_back(std::move(node));
      }
    }
    return blocks;
  }

  const XmlNode& m_root;
  std::string_view m_bytes;
  std::optional<HyphenJudge> m_hyphens;
};

/// Each of its lines has a place of its own on the page.
bool has_fixed_layout(const XmlNode& root) {
  return std::ranges::any_of(root.child("head").children, [](const XmlNode& node) {
    return node.attribute("name") == "viewport" && contains(node.attribute("content"), "height=");
  });
}

}  // namespace

void join_broken_lines(XmlNode& root, std::string_view bytes) {
  if (!has_fixed_layout(root)) {
    LineJoiner(root, bytes).join_within(root);
  }
}

}  // namespace tomeglot
