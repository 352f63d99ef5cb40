#include "manuscript/loose_blocks.hpp"

#include <algorithm>
#include <utility>

#include "container/codecs.hpp"
#include "manuscript/elements.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// White space in `pre` is layout, and elsewhere runs of it are one space.
std::string keeping_indents(std::string_view line) {
  return collapse_spaces(replace_all(replace_all(line, "\t", "    "), "  ", "\u00A0\u00A0"));
}

bool can_join(const Inline& first, const Inline& second) {
  const auto is_plain = [](const Inline& each) {
    return each.kind == Inline::Kind::text && each.reading.empty() && !each.is_bullet;
  };
  return is_plain(first) && is_plain(second) && first.look == second.look && first.link == second.link;
}

class PageFlattener {
 public:
  explicit PageFlattener(const std::string& path) : m_path(path), m_places{path} {}

  std::vector<LooseBlock> flatten(const XmlNode& root) {
    read(root, {});
    end_block();
    if (!m_blocks.empty()) {
      m_blocks[0].starts_file = true;
    }
    return std::move(m_blocks);
  }

 private:
  /// What an element inherits.
  struct Context {
    Block::Kind kind = Block::Kind::paragraph;
    int level = 0;
    bool is_quoted = false;
    bool is_preformatted = false;
    bool is_in_cell = false;
    bool holds_lines = false;  ///< the blocks in a heading or a stanza are its lines
    Inline run;
  };

  void read(const XmlNode& node, const Context& outer) {
    m_offset = node.range.empty() ? m_offset : node.range.begin;
    if (node.kind == XmlNode::Kind::other) {
      read_own_mark(node, outer);
      return;
    }
    if (node.is_text()) {
      add_text(node.text, outer);
      return;
    }
    if (is_invisible(node) || is_one_of(node.name, "head annotation rp rt") || node.has_attribute("hidden")) {
      return;
    }
    const std::string_view id = node.has_attribute("id") ? node.attribute("id") : node.attribute("name");
    const bool is_block = !is_inline(node);
    if (is_block) {
      part(outer);
    }
    if (!id.empty()) {
      m_places.push_back(fmt::format("{}#{}", m_path, id));
      m_passed.push_back(m_places.back());
    }
    const Context context = is_block ? enter_block(node, outer) : outer;
    if (!is_page_number(node)) {
      read_content(node, with_look_of(node, context));
    }
    if (is_block) {
      leave_block(node, outer);
    }
    if (!id.empty()) {
      m_places.pop_back();
    }
  }

  void read_own_mark(const XmlNode& node, const Context& context) {
    using enum Inline::Kind;
    if (node.name == k_own_note) {
      std::vector<LooseBlock> note = blocks_of_page({.name = "p", .children = node.children}, m_path);
      add({.kind = note_mark, .text = node.text, .own_note = std::move(note.at(0).inlines)}, context);
    } else if (node.name == k_own_break || node.name == k_own_joint || node.name == k_own_omission) {
      add({node.name == k_own_break ? paragraph_break : (node.name == k_own_joint ? joint : omission)}, context);
    }
  }

  void read_content(const XmlNode& element, const Context& context) {
    if (element.name == "br") {
      break_line();
    } else if (element.name == "hr") {
      m_blocks.push_back({{.kind = Block::Kind::scene_break, .cell = take_cell(context)}, m_places, false, m_offset});
    } else if (element.name == "img" || element.name == "svg") {
      read_picture(element, context);
    } else if (element.name == "ruby") {
      const Ruby ruby = ruby_of(element);
      add({.text = ruby.base, .look = context.run.look, .link = context.run.link, .reading = ruby.reading}, context);
    } else if (is_link(element) && (is_note_mark(element) || context.run.look.raised) &&
               !is_external(element.attribute("href"))) {
      add({.kind = Inline::Kind::note_mark,
           .text = tidy_line(element.inner_text()),
           .link = context.run.link,
           .is_declared = is_declared_note_mark(element)},
          context);
    } else {
      for (const XmlNode& child : element.children) {
        read(child, context);
      }
    }
  }

  void read_picture(const XmlNode& element, const Context& context) {
    const std::string_view url =
        element.name == "svg" ? element.find("image").attribute("*:href") : element.attribute("src");
    if (!url.empty()) {
      add({.kind = Inline::Kind::picture,
           .text = description_of(element),
           .link = is_external(url) ? std::string(url) : resolve_url(m_path, url)},
          context);
    }
    for (const XmlNode* inset : element.find_all(element.name == "svg" ? "text" : "inset")) {
      read(*inset, context);
    }
  }

  Context with_look_of(const XmlNode& element, Context context) const {
    Look& look = context.run.look;
    look.emphasis |= is_emphasis(element);
    look.strong |= is_strong(element) || element.name == "th";
    look.struck |= is_one_of(element.name, "del s strike");
    look.code |= is_one_of(element.name, "code kbd samp tt");
    look.raised |= element.name == "sup";
    look.lowered |= element.name == "sub";
    if (is_link(element)) {
      const std::string_view url = trim(element.attribute("href"));
      const std::string_view fragment = url.substr(std::min(url.find('#'), url.size()));
      context.run.link = is_external(url) ? std::string(url) : resolve_url(m_path, url) + decode_percents(fragment);
    }
    return context;
  }

  Context enter_block(const XmlNode& element, Context context) {
    if (element.name == "hgroup" || heading_level_of(element) > 0) {
      context.level = context.level > 0 ? context.level : level_within(element);
      context.kind = Block::Kind::heading;
      context.holds_lines = true;
    } else if (element.name == "pre") {
      context.kind = element.child("code").exists() ? Block::Kind::code : Block::Kind::verse;
      context.is_preformatted = true;
    } else if (context.level == 0 && is_verse(element)) {
      context.kind = Block::Kind::verse;
      context.holds_lines |= contains(element.attribute("class"), "stanza");
    }
    context.is_quoted |= element.name == "blockquote";
    // A table within a cell becomes more paragraphs of that cell.
    if (!context.is_in_cell && is_one_of(element.name, "table tr td th")) {
      context.is_in_cell = is_one_of(element.name, "td th");
      const auto row_or_table = element.name == "tr" ? Block::Cell::new_row : Block::Cell::new_table;
      m_cell = std::max(m_cell, context.is_in_cell ? Block::Cell::new_cell : row_or_table);
    }
    if (is_one_of(element.name, "ol ul")) {
      m_counters.push_back(element.name == "ol" ? parse_number<int>(element.attribute("start")).value_or(1) : -1);
    } else if (element.name == "li") {
      m_bullet = m_counters.empty() || m_counters.back() < 0 ? "• " : fmt::format("{}. ", m_counters.back()++);
    }
    return context;
  }

  static int level_within(const XmlNode& heading) {
    const auto first = std::ranges::find_if(heading.children, heading_level_of);
    return std::max(1, heading_level_of(first == heading.children.end() ? heading : *first));
  }

  void leave_block(const XmlNode& element, const Context& outer) {
    part(outer);
    if (!outer.is_in_cell && is_one_of(element.name, "td th") && m_cell > Block::Cell::same) {
      m_blocks.push_back({{.cell = std::exchange(m_cell, Block::Cell::same)},
                          m_places,
                          false,
                          m_offset});  // an empty one keeps its column
    }
    if (is_one_of(element.name, "ol ul")) {
      m_counters.pop_back();
    } else if (element.name == "li") {
      m_bullet.clear();
    }
  }

  Block::Cell take_cell(const Context& context) {
    return context.is_in_cell ? std::exchange(m_cell, Block::Cell::same) : Block::Cell::none;
  }

  void add_text(std::string_view text, const Context& context) {
    Inline run = context.run;
    if (!context.is_preformatted) {
      run.text = collapse_spaces(text);
      add(std::move(run), context);
      return;
    }
    for (const std::string_view line : split(text, '\n')) {
      if (line.data() != text.data()) {
        break_line();
      }
      run.text = keeping_indents(trim(line, "\r"));
      add(run, context);
    }
  }

  void add(Inline item, const Context& context) {
    const bool starts_line = !m_open || m_open->inlines.back().kind == Inline::Kind::line_break;
    if (item.kind == Inline::Kind::text) {
      const bool is_spaced = starts_line || m_open->inlines.back().text.ends_with(' ');
      item.text.erase(0, is_spaced && item.text.starts_with(' ') ? 1 : 0);
      if (item.text.empty() || (!m_open && !context.is_preformatted && is_blank(item.text))) {
        return;
      }
    }
    if (!m_open) {
      m_open = {{context.kind, context.level, context.is_quoted, false, take_cell(context)}, m_places, false, m_offset};
      if (!m_bullet.empty()) {
        m_open->inlines.push_back({.text = std::exchange(m_bullet, ""), .is_bullet = true});
      }
    }
    std::ranges::move(std::exchange(m_passed, {}), std::back_inserter(m_open->places));
    if (std::vector<Inline>& inlines = m_open->inlines; !inlines.empty() && can_join(inlines.back(), item)) {
      inlines.back().text += item.text;
    } else {
      inlines.push_back(std::move(item));
    }
  }

  /// A blank line made of breaks parts two paragraphs.
  void break_line() {
    if (m_open && m_open->inlines.back().kind == Inline::Kind::line_break && m_open->level == 0) {
      end_block();
    } else {
      end_line();
    }
  }

  void end_line() {
    if (m_open && m_open->inlines.back().kind != Inline::Kind::line_break) {
      std::string& last = m_open->inlines.back().text;
      last.resize(last.size() - (last.ends_with(' ') ? 1 : 0));
      m_open->inlines.push_back({Inline::Kind::line_break});
    }
  }

  void part(const Context& context) { context.holds_lines ? end_line() : end_block(); }

  void end_block() {
    if (m_open) {
      end_line();
      m_open->inlines.pop_back();
      m_blocks.push_back(*std::exchange(m_open, std::nullopt));
    }
  }

  const std::string& m_path;
  std::vector<std::string> m_places;
  std::vector<std::string> m_passed;  ///< places that were entered since the last text, and belong to the next
  std::vector<int> m_counters;        ///< of the open lists; -1 for one with bullets
  std::string m_bullet;
  size_t m_offset = 0;
  Block::Cell m_cell = Block::Cell::same;
  std::optional<LooseBlock> m_open;
  std::vector<LooseBlock> m_blocks;
};

}  // namespace

std::vector<LooseBlock> blocks_of_page(const XmlNode& root, const std::string& path) {
  return PageFlattener(path).flatten(root);
}

std::vector<LooseBlock> interleave(std::vector<LooseBlock> source, std::vector<LooseBlock> translation) {
  std::vector<LooseBlock> both;
  for (size_t index = 0; index < std::max(source.size(), translation.size()); ++index) {
    const bool has_translation = index < translation.size();
    if (index < source.size() && (!has_translation || source[index].text() != translation[index].text())) {
      LooseBlock& block = both.emplace_back(std::move(source[index]));
      block.is_source = true;
      std::erase_if(block.inlines, [](const Inline& each) { return each.kind > Inline::Kind::line_break; });
      std::ranges::for_each(block.inlines, [](Inline& each) { each.link.clear(); });
      if (has_translation) {
        translation[index].cell = std::min(translation[index].cell, Block::Cell::same);
        translation[index].starts_file = false;
      }
    }
    if (has_translation) {
      both.push_back(std::move(translation[index]));
    }
  }
  return both;
}

}  // namespace tomeglot
