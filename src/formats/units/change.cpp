#include "formats/units/change.hpp"

#include <algorithm>
#include <utility>

#include "book/own_marks.hpp"
#include "formats/units/inline_text.hpp"
#include "formats/units/same_place.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The elements around a drop cap's letter, outermost first. A picture of the source's letter is of no use.
std::vector<const XmlNode*> wrappers_of(const XmlNode& initial) {
  std::vector<const XmlNode*> wrappers;
  for (const XmlNode* node = &initial; node->is_element() && node->name != "img";) {
    wrappers.push_back(node);
    node = &*std::ranges::find_if(node->children, [](const XmlNode& child) { return has_letters(child.inner_text()); });
  }
  return wrappers;
}

class Arranger {
 public:
  explicit Arranger(const Passage& passage) : m_passage(passage), m_initial(passage.initial) {}

  std::vector<Fragment> arrange(std::string_view tagged) {
    place_unseen(tagged);
    for (const Piece& piece : split_tags(tagged)) {
      if (piece.tag && piece.tag->is_own()) {
        add_own_mark(piece, *piece.tag);
      } else {
        piece.tag ? add_tag(*piece.tag) : add_piece(piece.text);
      }
    }
    add_unseen_up_to(std::string::npos);
    return std::move(m_fragments);
  }

 private:
  void place_unseen(std::string_view tagged) {
    if (m_passage.unseen.empty()) {
      return;
    }
    const std::string words = plain_text(tagged);
    const auto placed = [&](size_t ByteRange::* side) {
      return same_places(m_passage.words, words,
                         transformed(m_passage.unseen, [&](const UnseenMark& mark) { return mark.range.*side; }));
    };
    m_begins = placed(&ByteRange::begin);
    m_ends = placed(&ByteRange::end);
  }

  void add_own_mark(const Piece& piece, const Tag& tag) {
    if (tag.shape != Tag::Shape::single) {
      (tag.letter == 'b' ? m_look.strong : m_look.emphasis) = tag.shape == Tag::Shape::opening;
    } else if (tag.letter == k_break_letter) {
      const auto last = std::find_if(m_fragments.rbegin(), m_fragments.rend(),
                                     [](const Fragment& each) { return each.kind == Fragment::Kind::text; });
      if (last != m_fragments.rend() && last->text.ends_with(' ')) {
        last->text.pop_back();
      }
      m_fragments.push_back({Fragment::Kind::paragraph_break, " "});
    } else if (tag.letter == k_note_letter) {
      const Passage none;
      (m_open_links > 0 ? m_held_back : m_fragments)
          .push_back({.kind = Fragment::Kind::note,
                      .text = fmt::format(" [{}]", plain_text(text_of_note(piece))),
                      .note = Arranger(none).arrange(text_of_note(piece))});
    }
  }

  void add_tag(const Tag& tag) {
    const size_t index = tag.number - 1;
    if (tag.shape == Tag::Shape::opening) {
      add_unseen_up_to(m_offset);
    }
    if (const XmlNode* node = index < m_passage.marks.size() ? m_passage.marks[index] : nullptr) {
      add_node(tag.shape, *node);
    } else if (index < m_passage.unit.codes.size()) {
      const Code& code = m_passage.unit.codes[index];
      add_text(code.text);
      m_is_spaced = code.meaning == Code::Meaning::object;
    }
  }

  /// Cuts it wherever something unseen is due.
  void add_piece(std::string_view words) {
    while (!words.empty()) {
      add_unseen_up_to(m_offset);
      size_t due = m_next_unseen < m_begins.size() ? m_begins[m_next_unseen] : std::string::npos;
      due = m_span && m_span->end > m_offset ? std::min(due, m_span->end) : due;
      const std::string_view part = words.substr(0, due - m_offset);
      add_words(part);
      m_offset += part.size();
      words.remove_prefix(part.size());
    }
  }

  void add_unseen_up_to(size_t offset) {
    for (; m_next_unseen < m_begins.size() && m_begins[m_next_unseen] <= offset; ++m_next_unseen) {
      end_span_by(offset);
      add_unseen(m_passage.unseen[m_next_unseen], m_ends[m_next_unseen]);
    }
    end_span_by(offset);
  }

  void add_unseen(const UnseenMark& mark, size_t end) {
    using Kind = UnseenMark::Kind;
    if (mark.kind == Kind::id) {
      m_fragments.push_back({Fragment::Kind::anchor, "", mark.node});
    } else if (mark.kind == Kind::span && !m_span) {
      m_fragments.push_back({Fragment::Kind::opening, "", mark.node});
      m_span = {mark.node, end, m_depth};
    } else if (mark.kind == Kind::span || mark.kind == Kind::emptied) {
      std::vector<Fragment>& fragments = mark.node->name == "a" && m_open_links > 0 ? m_held_back : m_fragments;
      fragments.push_back({Fragment::Kind::opening, "", mark.node});
      fragments.push_back({Fragment::Kind::closing, "", mark.node});
    } else if (mark.node == nullptr) {
      add_text(mark.text);
    } else if (mark.node->name != "wbr") {
      add_whole(*mark.node);
    }
    if (mark.kind == Kind::page_number && is_between_spaces(mark.range.begin)) {
      add_text(" ");
    }
  }

  bool is_between_spaces(size_t at) const {
    const std::string& words = m_passage.words;
    return at < words.size() && is_ascii_space(words[at]) && is_space(character_before(words, at));
  }

  /// Within other tags it has to wait for their end.
  void end_span_by(size_t offset) {
    if (m_span && m_span->end <= offset && m_span->depth == m_depth) {
      m_fragments.push_back({Fragment::Kind::closing, "", std::exchange(m_span, std::nullopt)->node});
    }
  }

  void add_words(std::string_view words) {
    words.remove_prefix(std::exchange(m_is_spaced, false) && words.starts_with(' ') ? 1 : 0);
    for (size_t start = 0, end = 0; m_initial != nullptr && end < words.size(); start = end) {
      if (is_letter(next_character(words, end))) {
        const std::vector<const XmlNode*> wrappers = wrappers_of(*std::exchange(m_initial, nullptr));
        // A quote mark was part of the drop cap if the source had it so.
        const bool takes_quote =
            count_characters(trim(m_passage.initial->inner_text())) > 1 && !contains(words.substr(0, start), " ");
        start = takes_quote ? 0 : start;
        add_text(words.substr(0, start));
        std::ranges::for_each(wrappers,
                              [&](const XmlNode* node) { m_fragments.push_back({Fragment::Kind::opening, "", node}); });
        m_fragments.push_back({Fragment::Kind::text, std::string(words.substr(start, end - start))});
        std::for_each(wrappers.rbegin(), wrappers.rend(),
                      [&](const XmlNode* node) { m_fragments.push_back({Fragment::Kind::closing, "", node}); });
        words.remove_prefix(end);
      }
    }
    add_text(words);
  }

  void add_text(std::string_view text) {
    const XmlNode* span = m_open_looks == 0 && !is_blank(text) ? m_passage.usual_span : nullptr;
    if (span != nullptr) {
      m_fragments.push_back({Fragment::Kind::opening, "", span, true});
    }
    if (!text.empty()) {
      m_fragments.push_back({.kind = Fragment::Kind::text, .text = std::string(text), .look = m_look});
    }
    if (span != nullptr) {
      m_fragments.push_back({Fragment::Kind::closing, "", span});
    }
  }

  /// Returns whether it could be put here.
  bool add_whole(const XmlNode& node) {
    const bool would_nest = m_open_links > 0 && (node.name == "a" || node.find("a").exists());
    (would_nest ? m_held_back : m_fragments).push_back({Fragment::Kind::whole, "", &node});
    return !would_nest;
  }

  void add_node(Tag::Shape shape, const XmlNode& node) {
    if (shape == Tag::Shape::single) {
      m_is_spaced = add_whole(node) && parts_words(node);
      return;
    }
    const bool opens = shape == Tag::Shape::opening;
    if (!opens) {
      end_span_by(std::string::npos);
    }
    const int step = opens ? 1 : -1;
    m_depth += step;
    m_open_looks += node.attribute(k_own_look).empty() ? 0 : step;
    if (!opens && !is_link_target(node) && !m_fragments.empty() && m_fragments.back().node == &node) {
      m_fragments.pop_back();
    } else {
      m_fragments.push_back({opens ? Fragment::Kind::opening : Fragment::Kind::closing, "", &node});
    }
    if (node.name != "a") {
      return;
    }
    m_open_links += step;
    if (m_open_links == 0) {
      std::ranges::move(std::exchange(m_held_back, {}), std::back_inserter(m_fragments));
    }
  }

  struct OpenSpan {
    const XmlNode* node;
    size_t end;
    int depth;
  };

  const Passage& m_passage;
  const XmlNode* m_initial;  ///< until it has been placed
  std::vector<Fragment> m_fragments;
  std::vector<Fragment> m_held_back;  ///< a note mark is a link, and links cannot nest
  std::vector<size_t> m_begins;       ///< of what is unseen, in the translation's words
  std::vector<size_t> m_ends;
  size_t m_next_unseen = 0;
  size_t m_offset = 0;
  std::optional<OpenSpan> m_span;  ///< an unseen one
  Look m_look;
  int m_depth = 0;
  int m_open_looks = 0;
  int m_open_links = 0;
  bool m_is_spaced = false;  ///< a space after a line break was only for the model
};

std::vector<Fragment> closed_at_breaks(std::vector<Fragment> fragments) {
  using enum Fragment::Kind;
  std::vector<Fragment> result;
  std::vector<const XmlNode*> open;
  for (Fragment& fragment : fragments) {
    const bool is_break = fragment.kind == paragraph_break;
    if (fragment.kind == opening) {
      open.push_back(fragment.node);
    } else if (fragment.kind == closing && !open.empty()) {
      open.pop_back();
    }
    for (size_t index = is_break ? open.size() : 0; index-- > 0;) {
      result.push_back({closing, "", open[index]});
    }
    result.push_back(std::move(fragment));
    for (size_t index = 0; is_break && index < open.size(); ++index) {
      result.push_back({opening, "", open[index], true});
    }
  }
  return result;
}

void add_echo(Nodes nodes, std::vector<Fragment>& fragments) {
  for (const XmlNode& node : nodes) {
    if (node.is_text()) {
      fragments.push_back({Fragment::Kind::text, node.text});
    } else if (node.name == "a" && !is_note_mark(node)) {
      add_echo(node.children, fragments);
    } else if (node.name == "img" && count_characters(node.attribute("alt")) == 1) {
      fragments.push_back({Fragment::Kind::text, std::string(node.attribute("alt"))});
    } else if (!is_unnoticed(node) && !is_invisible(node) && !is_one_of(node.name, "a audio img object svg video") &&
               !(is_note_mark(node) && node.find("a").exists()) && (node.name == "br" || !node.inner_text().empty())) {
      fragments.push_back({Fragment::Kind::opening, "", &node});
      add_echo(node.children, fragments);
      fragments.push_back({Fragment::Kind::closing, "", &node});
    }
  }
}

}  // namespace

Change reword(const Passage& passage, std::string_view tagged) {
  const bool is_empty = is_blank(text_with_literals(tagged, passage.unit.codes));
  return {passage, closed_at_breaks(Arranger(passage).arrange(tagged)), is_joined(tagged), is_empty};
}

std::vector<Fragment> echo_of(Nodes nodes) {
  std::vector<Fragment> fragments;
  add_echo(nodes, fragments);
  if (!fragments.empty()) {
    std::string& first = fragments.front().text;
    first.erase(0, first.find_first_not_of(k_ascii_spaces));
    std::string& last = fragments.back().text;
    last.erase(last.find_last_not_of(k_ascii_spaces) + 1);
  }
  return fragments;
}

ByteRange range_of(const Passage& passage, std::string_view bytes) {
  const XmlNode& first = passage.nodes.front();
  const XmlNode& last = passage.nodes.back();
  return {first.is_text() ? range_of(trim(first.range.in(bytes)), bytes).begin : first.range.begin,
          last.is_text() ? range_of(trim(last.range.in(bytes)), bytes).end : last.range.end};
}

}  // namespace tomeglot
