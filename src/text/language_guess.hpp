#pragma once

#include <string>
#include <string_view>

namespace tomeglot {

struct LanguageGuess {
  std::string code;      ///< empty when there is nothing to go on
  bool typical = false;  ///< it reads like ordinary prose in that language, unlike a name or a foreign motto
};

/// Right on a few sentences, and no more than a hint on a few words.
LanguageGuess guess_language(std::string_view text);

}  // namespace tomeglot
