#include "formats/units/noticed_markup.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "text/language_guess.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Stretches = std::vector<Stretch>;

bool is_stressed(const XmlNode& element) {
  return is_emphasis(element) || is_strong(element);
}

/// A reading app may speak it or show it.
bool has_meaning(const XmlNode& element) {
  return element.has_attribute(k_is_control) || std::ranges::any_of(element.attributes, [](const auto& attribute) {
           return is_one_of(attribute.first, "aria-label epub:type hidden role title") && !attribute.second.empty();
         });
}

/// One whose name says nothing of how it looks.
bool is_bare_span(const XmlNode& element) {
  return is_one_of(element.name, "a font nobr span") && !is_link(element) && !has_meaning(element) &&
         !is_stressed(element) && !is_set_apart(element);
}

/// What two elements must share to be one.
std::string kind_of_markup(const XmlNode& element) {
  const bool is_known = element.has_attribute(k_own_look);
  return fmt::format("{} {} {} {} {} {} {}", element.name, is_emphasis(element), is_strong(element),
                     element.attribute("href"), is_known ? "" : element.attribute("class"),
                     element.attribute(is_known ? k_own_look : "style"), is_known ? "" : declared_language(element));
}

void for_each_pair(const Stretches& stretches, const std::function<bool(const Stretch&)>& looks_inside) {
  for (const Stretch& each : stretches) {
    if (!each.is_single && looks_inside(each)) {
      for_each_pair(each.children, looks_inside);
    }
  }
}

class MarkupSifter {
 public:
  explicit MarkupSifter(InlineText& inlines) : m_inlines(inlines), m_text(inlines.text) {}

  void sift(std::string_view language) {
    Stretches& all = m_inlines.stretches;
    const std::vector<std::string> own_languages = languages_of_text(language);
    dissolve(all, [&](const Stretch& each) { return has_no_look(each, own_languages); });
    take_out_usual_span();
    join_alike(all);
    size_t stressed_syllables = 0;
    for_each_pair(all, [&](const Stretch& each) {
      stressed_syllables += is_part_of_one_word(each) && is_stressed(*each.node) ? 1 : 0;
      return true;
    });
    dissolve(all, [&](const Stretch& each) { return only_shapes_letters(each, stressed_syllables); });
    widen_to_words(all, {0, m_text.size()});
    dissolve(all, [](const Stretch& each) { return each.range.empty(); });
    join_alike(all);
    std::ranges::stable_sort(m_inlines.unseen, {}, [](const UnseenMark& mark) { return mark.range.begin; });
  }

 private:
  std::string_view text_of(const Stretch& stretch) const { return stretch.range.in(m_text); }

  void keep_target(const Stretch& pair) {
    const XmlNode& element = *pair.node;
    const bool may_hold_words = element.name == "span" && is_bare_span(element) &&
                                element.attribute(k_own_look).empty() && !element.has_attribute("*:lang");
    if (is_link_target(element)) {
      m_inlines.unseen.push_back(
          {may_hold_words ? UnseenMark::Kind::span : UnseenMark::Kind::emptied, &element, pair.range});
    }
  }

  /// Puts the children of each such pair in its place.
  void dissolve(Stretches& stretches, const std::function<bool(const Stretch&)>& is_needless) {
    for (Stretch& each : std::exchange(stretches, {})) {
      const bool goes = !each.is_single && is_needless(each);
      if (goes) {
        keep_target(each);
      }
      dissolve(each.children, is_needless);
      goes ? void(std::ranges::move(each.children, std::back_inserter(stretches)))
           : stretches.push_back(std::move(each));
    }
  }

  struct Shares {
    std::string rest;  ///< the text that has no such value
    const XmlNode* commonest = nullptr;
  };

  /// How the text is shared among the outermost elements for which `value_of` gives something.
  Shares shares_by(const std::function<std::string(const XmlNode&)>& value_of) const {
    Shares shares;
    std::map<std::string, std::pair<size_t, const XmlNode*>> lengths;
    size_t longest = 0;
    size_t covered = m_inlines.initial_end;
    for_each_pair(m_inlines.stretches, [&](const Stretch& each) {
      const std::string value = value_of(*each.node);
      if (!value.empty()) {
        auto& [length, first] = lengths.try_emplace(value, 0, each.node).first->second;
        length += text_of(each).size();
        shares.commonest = length > longest ? first : shares.commonest;
        longest = std::max(longest, length);
        shares.rest += ByteRange{covered, std::max(covered, each.range.begin)}.in(m_text);
        covered = std::max(covered, each.range.end);
      }
      return value.empty();
    });
    shares.rest += m_text.substr(covered);
    return shares;
  }

  /// What is declared, and what the text seems to be in, since programs declare their user's language.
  std::vector<std::string> languages_of_text(std::string_view declared) const {
    const Shares shares = shares_by(declared_language);
    const bool has_rest = has_letters(shares.rest);
    if (shares.commonest == nullptr || (!has_rest && m_inlines.stretches.size() < 2)) {
      return {std::string(declared)};
    }
    return {std::string(declared), has_rest ? guess_language(shares.rest).code : declared_language(*shares.commonest)};
  }

  /// A foreign word has a look: it is spoken and hyphenated otherwise.
  bool is_foreign(const Stretch& pair, const std::vector<std::string>& own_languages) const {
    const auto is_own = [&](const std::string& code) { return std::ranges::count(own_languages, code) > 0; };
    const std::string code = declared_language(*pair.node);
    if (code.empty() || is_own(code) || !has_letters(text_of(pair))) {
      return false;
    }
    constexpr size_t k_least_to_go_by = 20;
    const LanguageGuess guess =
        text_of(pair).size() < k_least_to_go_by ? LanguageGuess{} : guess_language(text_of(pair));
    return !guess.typical || !is_own(guess.code);
  }

  bool has_no_look(const Stretch& pair, const std::vector<std::string>& own_languages) const {
    const XmlNode& element = *pair.node;
    if (is_blank(text_of(pair))) {
      return !element.has_attribute(k_is_control) && !is_set_apart(element) && !is_link(element);
    }
    if (is_one_of(element.name, "abbr acronym")) {  // with a title, a reader can have it spelled out
      return element.attribute("title").empty() && !is_stressed(element) && !is_foreign(pair, own_languages);
    }
    // A font that lacks curly quotes borrows them from another.
    const auto is_punctuation = [](char32_t c) { return is_space(c) || is_any_of(c, U"'\"‘’“”„«»-–—….,;:!?"); };
    return is_bare_span(element) && !is_foreign(pair, own_languages) &&
           (element.attribute(k_own_look).empty() || std::ranges::all_of(to_utf32(text_of(pair)), is_punctuation));
  }

  /// Word processors put all the text in spans that name its font. The commonest look is then the paragraph's own.
  void take_out_usual_span() {
    const auto look_of = [](const XmlNode& element) { return std::string(element.attribute(k_own_look)); };
    const Shares shares =
        shares_by([&](const XmlNode& element) { return is_bare_span(element) ? look_of(element) : std::string(); });
    if (shares.commonest == nullptr || m_inlines.stretches.size() < 2 || has_letters(shares_by(look_of).rest)) {
      return;
    }
    m_inlines.usual_span = shares.commonest;
    std::vector<const XmlNode*> usual;
    for_each_pair(m_inlines.stretches, [&](const Stretch& each) {
      if (is_bare_span(*each.node) && look_of(*each.node) == look_of(*shares.commonest)) {
        usual.push_back(each.node);
      }
      return look_of(*each.node).empty();
    });
    std::ranges::sort(usual);
    dissolve(m_inlines.stretches, [&](const Stretch& each) { return std::ranges::binary_search(usual, each.node); });
  }

  bool continues(const Stretch& first, const Stretch& second) const {
    if (first.is_single || second.is_single || has_meaning(*first.node) || has_meaning(*second.node)) {
      return false;
    }
    const std::string_view gap = ByteRange{first.range.end, second.range.begin}.in(m_text);
    const bool is_look = is_one_of(first.node->name, "b big em font i s small strong u") ||
                         !first.node->attribute(k_own_look).empty() || is_stressed(*first.node);
    // Someone may have set two names in italics one by one. A program does so with each word or line.
    const bool is_one_phrase = first.node->name == "span" || !starts_with_capital(text_of(second));
    return (gap.empty() ? is_look || is_link(*first.node) : is_look && trim(gap).empty() && is_one_phrase) &&
           kind_of_markup(*first.node) == kind_of_markup(*second.node);
  }

  void join_alike(Stretches& stretches) {
    for (Stretch& each : std::exchange(stretches, {})) {
      if (stretches.empty() || !continues(stretches.back(), each)) {
        stretches.push_back(std::move(each));
        continue;
      }
      keep_target(each);
      stretches.back().range.end = each.range.end;
      std::ranges::move(each.children, std::back_inserter(stretches.back().children));
    }
    std::ranges::for_each(stretches, [&](Stretch& each) { join_alike(each.children); });
  }

  /// A capital after a small letter starts a word, which a style has set on a line of its own.
  bool is_within_word(size_t at) const {
    const char32_t before = character_before(m_text, at);
    const char32_t after = character_at(m_text, at);
    const auto is_spelled = [](char32_t c) { return is_word_part(c) && !is_unspaced(c) && !is_katakana(c); };
    return is_spelled(before) && is_spelled(after) && !(is_small_letter(before) && is_capital(after));
  }

  /// The nearest border of a word in one direction.
  size_t word_border(size_t from, bool is_forwards) const {
    constexpr size_t k_longest_word = 60;
    size_t at = from;
    for (size_t steps = 0; is_within_word(at); ++steps) {
      if (steps == k_longest_word) {
        return from;
      }
      is_forwards ? void(next_character(m_text, at)) : void(at = start_of_character(m_text, at));
    }
    return at;
  }

  bool is_part_of_one_word(const Stretch& pair) const {
    return (is_within_word(pair.range.begin) || is_within_word(pair.range.end)) && pair.children.empty() &&
           split_words(text_of(pair)).size() == 1;
  }

  /// Small capitals, a letter from another font, or the bold start that "bionic reading" gives to every word.
  bool only_shapes_letters(const Stretch& pair, size_t stressed_syllables) const {
    constexpr size_t k_most_stressed_syllables = 3;
    const bool is_meant = is_stressed(*pair.node) && count_characters(text_of(pair)) > 1 &&
                          stressed_syllables <= k_most_stressed_syllables;
    return !is_meant && !must_stay(pair) && is_part_of_one_word(pair);
  }

  static bool must_stay(const Stretch& stretch) {
    return !stretch.is_single && (is_link(*stretch.node) || stretch.node->has_attribute(k_is_control));
  }

  /// Of two that share a word the first gets it, unless the second must stay.
  void widen_to_words(Stretches& stretches, ByteRange room) const {
    for (auto each = stretches.begin(); each != stretches.end(); ++each) {
      ByteRange& range = each->range;
      const size_t begin = std::clamp(word_border(range.begin, false), room.begin, room.end);
      size_t end = each->is_single && range.empty() ? begin : word_border(range.end, true);
      if (const auto next = each + 1; next != stretches.end() && must_stay(*next) && next->range.begin < end) {
        end = must_stay(*each) ? range.end : word_border(next->range.begin, false);
      }
      range = {begin, std::clamp(end, begin, room.end)};
      room.begin = range.end;
      widen_to_words(each->children, range);
    }
  }

  InlineText& m_inlines;
  std::string_view m_text;
};

}  // namespace

void keep_noticed_markup(InlineText& inlines, std::string_view language) {
  if (!inlines.stretches.empty()) {
    MarkupSifter(inlines).sift(language);
  }
}

}  // namespace tomeglot
