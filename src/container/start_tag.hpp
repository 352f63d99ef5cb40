#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace tomeglot {

struct RawAttribute {
  std::string_view name;
  std::optional<std::string_view> value;  ///< without its quotes, and with its entities
};

/// The views point into the text that was scanned.
struct StartTag {
  std::string_view name;
  std::vector<RawAttribute> attributes;
  size_t size = 0;  ///< 0 if it never ends
  bool closes_itself = false;
};

/// Reads the tag with which `text` begins, as leniently as a browser would.
StartTag scan_start_tag(std::string_view text);

/// Of the names that XML allows, those in ASCII.
bool is_xml_name(std::string_view name);

}  // namespace tomeglot
