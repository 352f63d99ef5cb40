#include "manuscript/markup.hpp"

#include "container/xml.hpp"

namespace tomeglot {

std::string wrapped(std::string_view element, std::string_view content) {
  return fmt::format("<{0}>{1}</{0}>", element, content);
}

std::string with_look(std::string content, const Look& look, const LookElements& elements) {
  const std::array is_set{look.emphasis, look.strong, look.struck, look.code, look.raised, look.lowered};
  for (size_t index = 0; index < elements.size(); ++index) {
    content = is_set.at(index) ? wrapped(elements.at(index), content) : std::move(content);
  }
  return content;
}

std::string attribute_if_any(std::string_view name, std::string_view value) {
  return value.empty() ? "" : fmt::format(" {}=\"{}\"", name, escape_attribute(value));
}

}  // namespace tomeglot
