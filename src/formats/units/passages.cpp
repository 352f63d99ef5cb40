#include "formats/units/passages.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "formats/units/headings.hpp"
#include "formats/units/inline_text.hpp"
#include "formats/units/line_shapes.hpp"
#include "formats/units/tagging.hpp"
#include "text/plain_letters.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool is_padding(const XmlNode& node) {
  return node.is_text() ? shows_nothing(node.text) : is_opaque(node);
}

/// A word processor's HTML has the break within the line's last span.
bool ends_with_break(const XmlNode& node) {
  const auto last = std::find_if(node.children.rbegin(), node.children.rend(),
                                 [](const XmlNode& child) { return !child.is_text() || !is_blank(child.text); });
  return node.name == "br" || (last != node.children.rend() && ends_with_break(*last));
}

/// Each with the break that ends it.
std::vector<Nodes> lines_of_run(Nodes run) {
  std::vector<Nodes> lines;
  for (auto start = run.begin(); start != run.end();) {
    const auto last = std::find_if(start, run.end() - 1, ends_with_break);
    lines.emplace_back(std::exchange(start, last + 1), last + 1);
  }
  return lines;
}

bool looks_like_file_name(std::string_view text) {
  return !contains(text, " ") && text.find_first_of("._/") < text.size() - 1;
}

class PassageFinder {
 public:
  explicit PassageFinder(std::string_view file) : m_file(file) {}

  std::vector<Passage> find(const XmlNode& root) {
    m_has_headings = count_headings(root) > 1;
    read_block(root, {});
    return std::move(m_passages);
  }

 private:
  struct Context {
    const XmlNode* block = nullptr;
    int heading_level = 0;
    bool is_label = false;
    bool is_reference = false;
    bool is_inset = false;
    bool is_preformatted = false;
    bool is_verse = false;
    std::string language;
  };

  static Context within(const XmlNode& element, Context context) {
    context.block = &element;
    if (const int level = heading_level_of(element); level > 0 || element.name == "hgroup") {
      context.heading_level = level > 0 ? level : k_subtitle_level;
    }
    context.is_label |= is_one_of(element.name, "desc title");
    context.is_reference |= element.has_attribute("data-repeats");
    context.is_preformatted |= element.name == "pre";
    context.is_verse |= is_verse(element);
    context.language = element.has_attribute("*:lang") ? declared_language(element) : context.language;
    return context;
  }

  void read_block(const XmlNode& element, Context context) {
    if (is_invisible(element)) {
      return;
    }
    if (!reason_to_skip(element).empty()) {
      read_within_inline(element, context);
      report_if_skipped(element);
      return;
    }
    m_follows_rule = m_follows_rule || is_one_of(element.name, "hr empty-line");
    read_attributes(element);
    context = within(element, context);
    for (Nodes rest = element.children; !rest.empty();) {
      const Nodes run(rest.begin(), std::ranges::find_if_not(rest, is_inline));
      for (const XmlNode& node : run) {
        read_within_inline(node, context);
      }
      const size_t before = m_passages.size();
      read_paragraphs(run, context);
      if (m_passages.size() == before + 1) {
        m_passages.back().fills_block = run.size() == element.children.size();
      }
      if (run.size() < rest.size()) {
        read_block(rest[run.size()], context);
      }
      rest = rest.subspan(std::min(run.size() + 1, rest.size()));
    }
  }

  /// Finds alt texts, and the words in drawings.
  void read_within_inline(const XmlNode& node, const Context& context) {
    if (!node.is_element() || is_invisible(node) || (!reason_to_skip(node).empty() && node.name != "svg")) {
      return;
    }
    if (is_one_of(node.name, "desc foreignObject inset text title")) {
      read_block(node, {.is_label = context.is_label, .is_inset = true});
      return;
    }
    read_attributes(node);
    for (const XmlNode& child : node.children) {
      read_within_inline(child, context);
    }
  }

  void read_attributes(const XmlNode& element) {
    for (const auto& [name, value] : element.attributes) {
      const bool is_seen = (is_one_of(name, "alt aria-label descr summary title") && element.name != "link") ||
                           (name == "content" && element.attribute("name") == "description");
      if (is_seen && count_characters(value) > 1 && has_letters(value) && !looks_like_file_name(value)) {
        UnitBuilder builder;
        builder.add_text(value);
        add({.unit = builder.finish(), .attribute = name}, element, {.block = &element, .is_label = true});
      }
    }
  }

  void report_if_skipped(const XmlNode& node) {
    if (const std::string_view reason = reason_to_skip(node);
        reason == k_page_number_reason || (!reason.empty() && node.name != "svg" && has_letters(node.inner_text()))) {
      UnitBuilder builder;
      builder.add_text(node.inner_text());
      add({builder.finish()}, node, {}).unit.skipped = reason;
    }
  }

  /// Pages from the web part their paragraphs with `<br>`: with two, or with one if the lines are prose.
  void read_paragraphs(Nodes run, const Context& context) {
    const std::vector<Nodes> lines = context.heading_level == 0 ? lines_of_run(run) : std::vector<Nodes>();
    if (lines.size() < 2) {
      read_run(run, context);
      return;
    }
    const std::vector<std::string> texts = transformed(lines, text_of_line);
    const bool is_long = run.back().range.end - run.front().range.begin > k_longest_stanza;
    const bool is_prose = !context.is_verse && !context.is_preformatted && are_paragraphs(texts);
    auto start = run.begin();
    for (size_t index = 0; index < lines.size(); ++index) {
      const bool is_last = index + 1 == lines.size();
      if (!is_last && !is_long && !is_empty_line(lines[index]) &&
          (!is_prose || are_lines_of_verse(texts[index], texts[index + 1]))) {
        continue;
      }
      Context own = context;
      own.heading_level =
          is_prose && !m_has_headings && start == lines[index].begin() && looks_like_heading(texts[index]) ? 2 : 0;
      read_run({std::exchange(start, lines[index].end()), lines[index].end()}, own);
    }
  }

  static bool is_empty_line(Nodes line) {
    return std::ranges::all_of(
        line, [](const XmlNode& node) { return node.is_text() ? shows_nothing(node.text) : node.name == "br"; });
  }

  void read_run(Nodes run, Context context) {
    if (std::ranges::all_of(run, is_padding)) {
      std::ranges::for_each(run, [&](const XmlNode& node) { report_if_skipped(node); });
      return;
    }
    // Code or a formula at the edge of a sentence is a word of it, and may have to move.
    const auto stays_outside = [](const XmlNode& node) {
      return is_padding(node) && (node.name == "svg" || reason_to_skip(node).empty());
    };
    while (stays_outside(run.front()) && !starts_with_initial(run)) {
      run = run.subspan(1);
    }
    while (stays_outside(run.back())) {
      run = run.first(run.size() - 1);
    }
    if (run.size() == 1 && run[0].is_element() && run[0].name != "ruby") {
      context.is_reference |= is_link(run[0]) && !is_external(run[0].attribute("href"));
      context.is_verse |= is_verse(run[0]);
      read_paragraphs(run[0].children, context);
      return;
    }
    add(tag_nodes(run, context.is_preformatted, context.language), run.front(), context);
  }

  Passage& add(Passage passage, const XmlNode& start, const Context& context) {
    passage.unit.place = m_file.empty() ? fmt::format("line {}", start.line) : fmt::format("{}:{}", m_file, start.line);
    passage.heading_level = context.is_label ? 0 : context.heading_level;
    passage.unit.role = passage.heading_level > 0 ? UnitRole::heading : UnitRole::paragraph;
    passage.unit.role = context.is_label ? UnitRole::label : passage.unit.role;
    passage.is_reference = context.is_reference && passage.heading_level == 0;
    passage.unit.follows_rule = !context.is_label && std::exchange(m_follows_rule, false);
    passage.is_inset = context.is_inset;
    passage.block = context.block;
    return m_passages.emplace_back(std::move(passage));
  }

  static constexpr int k_subtitle_level = 6;

  /// In bytes. In a longer run each line is a passage, whatever it is.
  static constexpr size_t k_longest_stanza = 8000;

  std::string_view m_file;
  bool m_has_headings = false;
  bool m_follows_rule = false;
  std::vector<Passage> m_passages;
};

}  // namespace

std::vector<Passage> find_passages(const XmlNode& root, std::string_view file) {
  return PassageFinder(file).find(root);
}

}  // namespace tomeglot
