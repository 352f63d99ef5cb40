#pragma once

#include "exchange/returned_file.hpp"
#include "exchange/word/sent_text.hpp"

namespace tomeglot {

/// What an editor has made of each unit. Only if the file `is_known` to come from this handout is a paragraph that it
/// lacks taken as left out, and one that is new as added.
Returns compare_word_texts(const Handout& handout, const SentText& sent, WordText returned, bool is_known);

}  // namespace tomeglot
