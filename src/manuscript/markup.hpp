#pragma once

#include <array>

#include "manuscript/manuscript.hpp"

// What the writers of XML formats share.
namespace tomeglot {

constexpr std::string_view k_xml_declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// A format's element for each field of Look, in their order.
using LookElements = std::array<std::string_view, 6>;

std::string wrapped(std::string_view element, std::string_view content);
std::string with_look(std::string content, const Look& look, const LookElements& elements);

/// With a space before it; nothing for an empty value.
std::string attribute_if_any(std::string_view name, std::string_view value);

}  // namespace tomeglot
