#pragma once

#include <string_view>
#include <vector>

#include "util/byte_range.hpp"

namespace tomeglot {

/// Words, tags, and each other character that is not a space. The views point into `text`.
std::vector<std::string_view> diff_tokens(std::string_view text);

/// The bytes of its tokens.
size_t weight_of(std::string_view text);

/// The bytes of the tokens that two texts share.
size_t shared_weight(std::string_view before, std::string_view after);

/// Whole words that gave way to others. Either side may be empty.
struct TextEdit {
  ByteRange before;
  ByteRange after;
};

std::vector<TextEdit> edits_between(std::string_view before, std::string_view after);

/// Follows places in a text through the edits that it has had.
class OffsetMap {
 public:
  OffsetMap(std::string_view before, std::string_view after);

  /// Where something starts that started at `offset`, and where something ends that ended there. Within words that
  /// were rewritten, it is the nearest edge of a word at the same share of their length.
  size_t start(size_t offset) const { return follow(offset, false); }
  size_t end(size_t offset) const { return follow(offset, true); }

  /// The edit that replaced the byte at `offset`, if any did.
  const TextEdit* edit_at(size_t offset) const;

 private:
  size_t follow(size_t offset, bool is_end) const;

  std::string_view m_after;
  std::vector<TextEdit> m_edits;
};

}  // namespace tomeglot
