#pragma once

#include <unicode/unorm2.h>

#include <string>
#include <string_view>

// For calls to ICU. We keep to its C interface, as the other does not link from one Windows compiler to another.
namespace tomeglot {

/// What is not UTF-8 becomes U+FFFD.
std::u16string to_utf16(std::string_view text);
std::string to_utf8(std::u16string_view text);

/// Calls `write(buffer, capacity, &status)`, and again if it asks for more room. Empty if it fails.
template <typename Character = char16_t, typename Write>
std::basic_string<Character> written_by_icu(size_t likely_size, const Write& write) {
  for (std::basic_string<Character> text(likely_size, 0);;) {
    UErrorCode status = U_ZERO_ERROR;
    const int32_t size = write(text.data(), static_cast<int32_t>(text.size()), &status);
    text.resize(U_SUCCESS(status) != 0 || status == U_BUFFER_OVERFLOW_ERROR ? size : 0);
    if (status != U_BUFFER_OVERFLOW_ERROR) {
      return text;
    }
  }
}

/// `form` is a function such as `unorm2_getNFCInstance`.
std::string normalized(std::string_view text, const UNormalizer2* (*form)(UErrorCode*));

}  // namespace tomeglot
