#include "text/utf16.hpp"

#include <unicode/ustring.h>

namespace tomeglot {

std::u16string to_utf16(std::string_view text) {
  return written_by_icu(text.size(), [&](char16_t* buffer, int32_t room, UErrorCode* status) {
    int32_t size = 0;
    u_strFromUTF8WithSub(buffer, room, &size, text.data(), static_cast<int32_t>(text.size()), U'\uFFFD', nullptr,
                         status);
    return size;
  });
}

std::string to_utf8(std::u16string_view text) {
  return written_by_icu<char>(2 * text.size(), [&](char* buffer, int32_t room, UErrorCode* status) {
    int32_t size = 0;
    u_strToUTF8WithSub(buffer, room, &size, text.data(), static_cast<int32_t>(text.size()), U'\uFFFD', nullptr, status);
    return size;
  });
}

std::string normalized(std::string_view text, const UNormalizer2* (*form)(UErrorCode*)) {
  const std::u16string given = to_utf16(text);
  const std::u16string result = written_by_icu(given.size(), [&](char16_t* buffer, int32_t room, UErrorCode* status) {
    return unorm2_normalize(form(status), given.data(), static_cast<int32_t>(given.size()), buffer, room, status);
  });
  return result == given ? std::string(text) : to_utf8(result);
}

}  // namespace tomeglot
