#pragma once

#include "container/xml.hpp"

namespace tomeglot {

/// A letter that fonts lack, such as a rare kanji (gaiji), is drawn as a picture whose alt text is that letter. In the
/// tree, this puts the letter in the picture's place.
void spell_letter_pictures(XmlNode& root);

}  // namespace tomeglot
