#pragma once

namespace tomeglot {

/// Characters that prose has no use for, unless its author put them there.
enum class Stray {
  none,
  unseen,   ///< a zero-width space, a soft hyphen, a mark of direction
  picture,  ///< an emoji, or a part of one
  damaged,  ///< U+FFFD, or one that Unicode gives no meaning
};

Stray stray_kind_of(char32_t character);

/// Whether unseen characters are part of the spelling beside this one, as in Persian, Hindi or Khmer.
bool is_spelled_with_unseen(char32_t character);

}  // namespace tomeglot
