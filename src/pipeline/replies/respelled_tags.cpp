#include "pipeline/replies/respelled_tags.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "book/tags.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Brackets = std::pair<std::string_view, std::string_view>;

constexpr auto k_tag_brackets = std::to_array<Brackets>({{"\\u003c", "\\u003e"},
                                                         {"&lt;", "&gt;"},
                                                         {"\\<", "\\>"},
                                                         {"\\<", ">"},
                                                         {"\\[", "\\]"},
                                                         {"<<", ">>"},
                                                         {"[[", "]]"},
                                                         {"{{", "}}"},
                                                         {"<", ">"},
                                                         {"[", "]"},
                                                         {"{", "}"},
                                                         {"(", ")"},
                                                         {"【", "】"},
                                                         {"［", "］"},
                                                         {"（", "）"},
                                                         {"｛", "｝"},
                                                         {"〔", "〕"},
                                                         {"＜", "＞"},
                                                         {"〈", "〉"},
                                                         {"\u2329", "\u232A"},
                                                         {"《", "》"},
                                                         {"⟨", "⟩"},
                                                         {"⟦", "⟧"},
                                                         {"‹", "›"},
                                                         {"«", "»"},
                                                         {"「", "」"}});

/// A letter and a number between brackets.
struct Lookalike {
  std::string_view spelled;
  std::string name;  ///< case-folded, with no slash
  bool closes;
  bool is_marked;  ///< by a slash or by angle brackets, as no words are
};

std::optional<Lookalike> lookalike_at(std::string_view text) {
  constexpr size_t k_longest_inside = 24;
  for (const auto& [opening, closing] : k_tag_brackets) {
    const std::string_view ahead = text.starts_with(opening) ? text.substr(opening.size(), k_longest_inside) : "";
    const size_t end = ahead.find(closing);
    if (end == std::string_view::npos) {
      continue;
    }
    const std::string inside = fold_case(ahead.substr(0, end));
    const std::string name(trim(inside, " /\\"));
    size_t digits = 0;
    if (!name.empty() && is_letter(next_character(name, digits)) &&
        name.find_first_not_of("0123456789", digits) == std::string::npos) {
      return Lookalike{text.substr(0, opening.size() + end + closing.size()), name,
                       trim(inside, " \\").starts_with('/'), contains(inside, "/") || opening.ends_with('<')};
    }
  }
  return std::nullopt;
}

class TagRespeller {
 public:
  TagRespeller(std::string_view reply, std::string_view source)
      : m_reply(reply), m_folded_reply(fold_case(reply)), m_source_words(fold_case(plain_text(source))) {
    for (const Piece& piece : split_tags(source)) {
      if (piece.tag) {
        m_tags.emplace(piece.tag->number, *piece.tag);
      }
    }
  }

  /// Nothing if it is no tag.
  std::optional<std::string> respell(const Lookalike& found) const {
    size_t digits = 0;
    const char32_t letter = next_character(found.name, digits);
    const auto number = parse_number<int>(std::string_view(found.name).substr(digits));
    const bool is_closed = found.closes || contains(m_folded_reply, "/" + found.name);
    if (const auto own = number ? look_up(m_tags, *number) : std::nullopt) {
      const Tag tag = found.closes ? own->closing() : *own;
      // A model that writes another script may put the tag's letter into it too.
      const bool fits =
          letter == static_cast<char32_t>(tag.letter) || (letter > U'z' && (found.is_marked || is_closed));
      if (fits && (found.is_marked || !contains(m_reply, tag.spelling())) && !is_in_source(found)) {
        return tag.spelling();
      }
    }
    const bool is_invented =
        is_closed && letter <= U'z' && !is_in_source(found) && (number || contains("ibu", found.name));
    return is_invented ? std::optional(fmt::format("<{}{}>", found.closes ? "/" : "", found.name)) : std::nullopt;
  }

 private:
  bool is_in_source(const Lookalike& found) const { return contains(m_source_words, fold_case(found.spelled)); }

  std::string_view m_reply;
  std::string m_folded_reply;
  std::string m_source_words;
  std::map<int, Tag> m_tags;  ///< the opening and single ones
};

}  // namespace

std::string with_tags_respelled(std::string_view reply, std::string_view source) {
  constexpr std::u32string_view k_starts = U"\\&<[{(【［（｛〔＜〈\u2329《⟨⟦‹«「";
  std::optional<TagRespeller> respeller;  // most replies need none
  std::string text;
  for (size_t at = 0, next = 0; at < reply.size(); at = next) {
    const auto found = is_any_of(next_character(reply, next), k_starts) ? lookalike_at(reply.substr(at)) : std::nullopt;
    if (found && !respeller) {
      respeller.emplace(reply, source);
    }
    const auto tag = found ? respeller->respell(*found) : std::nullopt;
    text += tag ? std::string_view(*tag) : reply.substr(at, next - at);
    next = tag ? at + found->spelled.size() : next;
  }
  return text;
}

}  // namespace tomeglot
