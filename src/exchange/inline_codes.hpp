#pragma once

#include "book/tags.hpp"
#include "checks/checks.hpp"

// What the files for other tools spell alike.
namespace tomeglot {

constexpr std::string_view k_tool_name = "Tomeglot";

/// XLIFF's `ctype` and TMX's `type`.
constexpr Names<Code::Meaning, 8> k_code_types{
    {"italic", "bold", "link", "x-span", "x-abbreviation", "x-note-mark", "x-object", "x-literal"}};

using CodeSpeller = std::string (*)(const Tag& tag, const Code& code);

/// Tagged text of that unit as XML.
std::string with_codes(std::string_view tagged, const Unit& unit, CodeSpeller spell);

/// Any bytes as the text of an element.
std::string xml_line(std::string_view text);

/// "name: Morrin should be Моррин"
std::string note_on(const Finding& finding);

}  // namespace tomeglot
