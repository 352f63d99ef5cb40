#include "text/charset.hpp"

#include <uchardet.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <memory>

#include "text/unicode.hpp"
#include "text/utf16.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_advice = "Save it as UTF-8; a plain-text book can also be read with --encoding NAME";

/// UTF-16 without a byte order mark, which uchardet takes for ASCII. Spaces and line ends put a zero on one side of
/// each pair of bytes. A single zero is a stray.
std::string unmarked_utf16(std::string_view bytes) {
  std::array<size_t, 2> zeros{};
  for (size_t at = bytes.find('\0'); at != std::string_view::npos; at = bytes.find('\0', at + 1)) {
    ++zeros.at(at % 2);
  }
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (more <= 1 + (bytes.size() / 50) + (fewer * 10)) {
    return "";
  }
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

std::string choose_encoding(std::string_view bytes, std::string_view given, std::string_view declared) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), static_cast<int32_t>(bytes.size()), nullptr, &status);
  // The mark of UTF-7 is plain ASCII, with which a text may well begin.
  if (marked != nullptr && std::string_view(marked) != "UTF-7") {
    return marked;
  }
  if (!given.empty()) {
    return std::string(given);
  }
  if (std::string wide = unmarked_utf16(bytes); !wide.empty()) {
    return wide;
  }
  // Converters leave stale declarations on what they make UTF-8, and uchardet misreads UTF-8 that has few accents.
  if (!find_invalid_utf8(bytes)) {
    return "UTF-8";
  }
  if (!declared.empty()) {
    return std::string(declared);
  }
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  const std::string detected = uchardet_get_charset(detector.get());
  return detected == "MAC-CYRILLIC" ? "x-mac-cyrillic" : detected;  // ICU's name for it
}

std::string convert(std::string_view bytes, std::string_view name, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UConverter, decltype(&ucnv_close)> converter(ucnv_open(encoding.c_str(), &status), ucnv_close);
  if (U_FAILURE(status) != 0) {
    throw InputError("{}: the encoding '{}' is unknown. {}", name, encoding, k_advice);
  }
  ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const std::u16string text = written_by_icu(bytes.size(), [&](char16_t* buffer, int32_t room, UErrorCode* outcome) {
    const int32_t size =
        ucnv_toUChars(converter.get(), buffer, room, bytes.data(), static_cast<int32_t>(bytes.size()), outcome);
    status = *outcome;
    return size;
  });
  if (U_FAILURE(status) != 0) {
    throw InputError("{}: the file is not valid {}. {}", name, encoding, k_advice);
  }
  return to_utf8(text);
}

}  // namespace

std::string decode_text(std::string bytes, std::string_view name, std::string_view given, std::string_view declared) {
  const std::string chosen = choose_encoding(bytes, given, declared);
  if (chosen.empty()) {
    throw InputError("{}: cannot tell the encoding, or this is not text. {}", name, k_advice);
  }
  if (ucnv_compareNames(chosen.c_str(), "UTF-8") != 0) {
    return std::string(without_bom(convert(bytes, name, chosen)));
  }
  if (const auto offset = find_invalid_utf8(bytes)) {
    const auto line = std::ranges::count(std::string_view(bytes).substr(0, *offset), '\n') + 1;
    throw InputError("{}:{}: this line is not valid UTF-8. {}", name, line, k_advice);
  }
  return bytes;
}

std::string_view without_bom(std::string_view text) {
  return text.substr(text.starts_with(k_utf8_bom) ? k_utf8_bom.size() : 0);
}

}  // namespace tomeglot
