#include "text/segmenter.hpp"

#include <unicode/ubrk.h>
#include <unicode/ustring.h>

#include <memory>

#include "text/utf16.hpp"
#include "util/error.hpp"

namespace tomeglot {

size_t length_of_first_word(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const std::u16string wide = to_utf16(text);
  const std::unique_ptr<UBreakIterator, decltype(&ubrk_close)> breaks(
      ubrk_open(UBRK_WORD, "", wide.data(), static_cast<int32_t>(wide.size()), &status), ubrk_close);
  if (!breaks) {
    throw Error("ICU cannot break text into words: {}", u_errorName(status));
  }
  return u_countChar32(wide.data(), ubrk_next(breaks.get()));
}

}  // namespace tomeglot
