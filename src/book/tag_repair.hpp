#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

struct RepairedText {
  std::string text;
  std::string guesses;  ///< what had to be guessed, for a person to check; empty if nothing was
};

/// Whatever a model did to the tags, the result has each tag of `source` exactly once, properly nested, with no link
/// inside a link and no other markup. The words are not touched, and sound tags stay where the model put them.
RepairedText repair_tags(std::string_view source, std::string_view translation);

}  // namespace tomeglot
