#include "manuscript/markup.hpp"

#include "container/xml.hpp"

namespace tomeglot {

std::string wrapped(std::string_view element, std::string_view content) {
  return fmt::format("<{0}>{1}</{0}>", element, content);
}

std::string fb2_name(std::string_view name) {
  const size_t space = name.rfind(' ');
  return space == std::string_view::npos ? wrapped("nickname", escape_xml(name))
                                         : wrapped("first-name", escape_xml(name.substr(0, space))) +
                                               wrapped("last-name", escape_xml(name.substr(space + 1)));
}

std::string fb2_translator(const Credits& credits) {
  return credits.translator.empty() ? "" : wrapped("translator", fb2_name(credits.translator));
}

std::string fb2_sequence(const Credits& credits) {
  return credits.series.empty()
             ? ""
             : fmt::format("<sequence{}{}/>", attribute_if_any("name", credits.series),
                           attribute_if_any("number", credits.volume > 0 ? std::to_string(credits.volume) : ""));
}

std::string with_look(std::string content, const Look& look, const LookElements& elements, std::string_view prefix) {
  const std::array is_set{look.emphasis, look.strong, look.struck, look.code, look.raised, look.lowered};
  for (size_t index = 0; index < elements.size(); ++index) {
    content = is_set.at(index) ? wrapped(fmt::format("{}{}", prefix, elements.at(index)), content) : std::move(content);
  }
  return content;
}

std::string attribute_if_any(std::string_view name, std::string_view value) {
  return value.empty() ? "" : fmt::format(" {}=\"{}\"", name, escape_attribute(value));
}

}  // namespace tomeglot
