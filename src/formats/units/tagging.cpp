#include "formats/units/tagging.hpp"

#include <utility>

#include "book/tags.hpp"
#include "formats/units/noticed_markup.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Meaning = Code::Meaning;

Meaning meaning_of(const XmlNode& element) {
  if (element.name == "a") {
    return Meaning::link;
  }
  if (is_one_of(element.name, "abbr acronym")) {
    return Meaning::abbreviation;
  }
  if (is_emphasis(element)) {
    return Meaning::emphasis;
  }
  return is_strong(element) ? Meaning::strong : Meaning::span;
}

Code code_of_opaque(const XmlNode& node) {
  if (is_note_mark(node)) {
    return {Meaning::note_mark, tidy_line(node.inner_text())};
  }
  return {Meaning::object, node.name == "br" ? "\n" : ""};
}

class NodeTagger {
 public:
  NodeTagger(Nodes run, InlineText inlines) : m_passage{.nodes = run}, m_inlines(std::move(inlines)) {}

  Passage tag() {
    add_stretches(m_inlines.stretches);
    add_text_up_to(m_inlines.text.size());
    m_passage.unit = m_builder.finish();
    add_page_numbers(m_passage.unit);
    m_passage.marks.resize(m_passage.unit.codes.size());
    m_passage.initial = m_inlines.initial;
    m_passage.usual_span = m_inlines.usual_span;
    m_passage.words = m_inlines.unseen.empty() ? "" : replace_all(m_inlines.text, {&k_word_border, 1}, " ");
    m_passage.unseen = std::move(m_inlines.unseen);
    m_passage.rubies = std::move(m_inlines.rubies);
    return std::move(m_passage);
  }

 private:
  void note(int number, const XmlNode* node) {
    m_passage.marks.resize(number);
    m_passage.marks.back() = node;
  }

  /// The builder drops the borders of words, as it does all control characters.
  void add_text_up_to(size_t end) {
    m_builder.add_text(ByteRange{std::exchange(m_added, end), end}.in(m_inlines.text));
  }

  void add_stretches(const std::vector<Stretch>& stretches) {
    for (const Stretch& each : stretches) {
      add_text_up_to(each.range.begin);
      if (each.is_single) {
        note(m_builder.add_single(each.node == nullptr ? Code{Meaning::object, each.line_end}
                                                       : code_of_opaque(*each.node)),
             each.node);
        continue;
      }
      note(m_builder.open(meaning_of(*each.node)), each.node);
      add_stretches(each.children);
      add_text_up_to(each.range.end);
      m_builder.close();
    }
  }

  void add_page_numbers(Unit& unit) const {
    const bool has_nothing_else = unit.text.empty();
    for (const UnseenMark& mark : m_inlines.unseen) {
      if (mark.kind == UnseenMark::Kind::page_number && has_nothing_else) {
        unit.text += mark.text;
        unit.skipped = k_page_number_reason;
      } else if (mark.kind == UnseenMark::Kind::page_number) {
        unit.codes.push_back({Meaning::object, mark.text});
      }
    }
  }

  Passage m_passage;
  InlineText m_inlines;
  size_t m_added = 0;
  UnitBuilder m_builder;
};

}  // namespace

Passage tag_nodes(Nodes run, bool is_preformatted, std::string_view language) {
  InlineText inlines = take_apart(run, is_preformatted);
  keep_noticed_markup(inlines, language);
  return NodeTagger(run, std::move(inlines)).tag();
}

}  // namespace tomeglot
