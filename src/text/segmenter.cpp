#include "text/segmenter.hpp"

#include <unicode/brkiter.h>

#include <memory>

#include "util/error.hpp"

namespace tomeglot {

size_t length_of_first_word(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  if (!breaks) {
    throw Error("ICU cannot break text into words: {}", u_errorName(status));
  }
  const icu::UnicodeString characters = icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
  breaks->setText(characters);
  return characters.countChar32(0, breaks->next());
}

}  // namespace tomeglot
