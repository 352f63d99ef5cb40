#include "container/tag_or_words.hpp"

#include <algorithm>

#include "container/splice.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// No sentence starts with these.
constexpr std::string_view k_unmistakable_elements =
    "blockquote br dd div dl dt h1 h2 h3 h4 h5 h6 hr html img li ol p span tbody td th thead tr ul wbr";

/// The rest of HTML's, and those of FictionBook and of an EPUB's package that may be left open.
constexpr std::string_view k_other_elements =
    "a abbr acronym address annotation area article aside audio b base basefont bdi bdo big body button caption center "
    "cite code col colgroup del details dfn em embed emphasis epigraph fieldset figcaption figure font footer form "
    "frame guide head header hgroup i iframe image input ins kbd label link main manifest mark math meta metadata nav "
    "nobr noscript object optgroup option param picture poem pre q rb rp rt rtc ruby s samp script section select "
    "small "
    "source spine stanza strike strikethrough strong style sub subtitle summary sup svg table textarea tfoot time "
    "title track "
    "tt u v var video";

/// Those that need no value, or are often written without quotes.
constexpr std::string_view k_common_attributes =
    "align allowfullscreen alt async autofocus autoplay bgcolor border cellpadding cellspacing charset checked class "
    "clear color colspan compact content contenteditable controls crossorigin defer dir disabled download face height "
    "hidden href id inert itemscope lang loop multiple muted name nomodule noshade novalidate nowrap open playsinline "
    "readonly rel required reversed rowspan scoped selected size src start style target title type valign value width";

/// "Status", and not "status" or "STATUS".
bool is_spelled_as_word(std::string_view name) {
  return name.size() > 2 && name[0] <= 'Z' && name[1] >= 'a';
}

bool is_known_element(std::string_view lower_name) {
  return is_one_of(lower_name, k_unmistakable_elements) || is_one_of(lower_name, k_other_elements);
}

bool is_known_attribute(const RawAttribute& attribute) {
  const std::string name = ascii_lower(attribute.name);
  return is_one_of(name, k_common_attributes) || name.starts_with("data-") || name.starts_with("aria-");
}

}  // namespace

bool TagJudge::is_start_tag(const StartTag& tag) {
  if (tag.size == 0 || !is_xml_name(tag.name)) {
    return false;
  }
  const auto is_setting = [&](const RawAttribute& attribute) {
    return attribute.value && (is_known_attribute(attribute) ||
                               (is_xml_name(attribute.name) &&
                                contains("\"'", m_bytes.substr(range_of(*attribute.value, m_bytes).begin - 1, 1))));
  };
  const std::string name = ascii_lower(tag.name);
  const bool is_word = is_spelled_as_word(tag.name);
  if (std::ranges::any_of(tag.attributes, is_setting) ||
      (is_one_of(name, k_unmistakable_elements) && (!is_word || tag.attributes.empty()))) {
    return true;
  }
  const auto is_loose = [&](const RawAttribute& attribute) {
    return !attribute.value && (is_word || !is_known_attribute(attribute));
  };
  if (std::ranges::any_of(tag.attributes, is_loose)) {
    return false;
  }
  if (tag.closes_itself) {
    return true;
  }
  if (is_word) {
    return (m_soup == Soup::xml || is_known_element(name)) && is_closed_later(tag.name);
  }
  // These two would hide the rest of the file.
  if (is_one_of(name, "script style") || (!tag.attributes.empty() && !is_known_element(name))) {
    return is_closed_later(tag.name);
  }
  return is_known_element(name) || (name == tag.name && contains(name, ":")) || is_closed_later(tag.name);
}

bool TagJudge::is_end_tag(const StartTag& tag) const {
  const std::string name = ascii_lower(tag.name);
  if (tag.size == 0 || is_one_of(name, k_unmistakable_elements)) {
    return tag.size > 0;
  }
  return tag.attributes.empty() && is_xml_name(name) &&
         (m_soup == Soup::xml || !is_spelled_as_word(tag.name) || is_known_element(name));
}

bool TagJudge::is_closed_later(std::string_view name) {
  constexpr size_t k_longest_name = 64;
  if (!m_last_ends) {
    m_last_ends.emplace();
    for (size_t at = m_bytes.find("</"); at != std::string_view::npos; at = m_bytes.find("</", at + 2)) {
      const std::string_view rest = m_bytes.substr(at + 2, k_longest_name);
      (*m_last_ends)[ascii_lower(trim(rest.substr(0, rest.find('>'))))] = at;
    }
  }
  return look_up(*m_last_ends, ascii_lower(name)).value_or(0) > range_of(name, m_bytes).begin;
}

bool starts_with_declaration(std::string_view text) {
  constexpr size_t k_reach = 100;
  if (!text.starts_with("<!") && !text.starts_with("<?")) {
    return false;
  }
  const std::string_view start = text.substr(2, k_reach);
  const std::string_view name = start.substr(0, start.find_first_of(" \t\r\n?>"));
  if (text[1] == '?') {
    return is_one_of(ascii_lower(name), "php xml") || contains(start.substr(0, start.find('>')), "=\"") ||
           (is_xml_name(name) && name.find_first_of("-_:") != std::string_view::npos);
  }
  return is_one_of(ascii_lower(name), "attlist doctype element entity notation [if [endif] [endif]--");
}

}  // namespace tomeglot
