#pragma once

#include <array>

#include "manuscript/manuscript.hpp"

// What the writers of XML formats share.
namespace tomeglot {

constexpr std::string_view k_xml_declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// The style of a table that has the source beside its translation.
constexpr std::string_view k_two_columns = "width: 100%; table-layout: fixed";

/// A format's element for each field of Look, in their order.
using LookElements = std::array<std::string_view, 6>;

constexpr LookElements k_html_looks{"em", "strong", "s", "code", "sup", "sub"};
constexpr LookElements k_fb2_looks{"emphasis", "strong", "strikethrough", "code", "sup", "sub"};

/// The children of FB2's `author` and `translator`.
std::string fb2_name(std::string_view name);

/// The last children of FB2's `title-info`. Each is empty if there is nothing to say.
std::string fb2_translator(const Credits& credits);
std::string fb2_sequence(const Credits& credits);

std::string wrapped(std::string_view element, std::string_view content);
std::string with_look(std::string content, const Look& look, const LookElements& elements,
                      std::string_view prefix = {});

/// With a space before it; nothing for an empty value.
std::string attribute_if_any(std::string_view name, std::string_view value);

}  // namespace tomeglot
