#include "container/codecs.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <charconv>
#include <cstdint>

#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string sha1(std::string_view bytes) {
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), reinterpret_cast<uint8_t*>(digest.data()));
  return digest;
}

std::string uuid_for(std::string_view name) {
  std::string bytes = sha1(fmt::format("tomeglot {}", name));
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x50);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  std::string uuid;
  for (size_t at = 0; at < 16; ++at) {
    uuid += fmt::format("{}{:02x}", at == 4 || at == 6 || at == 8 || at == 10 ? "-" : "",
                        static_cast<unsigned char>(bytes[at]));
  }
  return uuid;
}

std::string to_base64(std::string_view bytes) {
  constexpr size_t k_bytes_in_line = 57;
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t index = 0; index < 3; ++index) {
      bits = bits << 8U | (index < group.size() ? static_cast<unsigned char>(group[index]) : 0U);
    }
    text += at > 0 && at % k_bytes_in_line == 0 ? "\n" : "";
    for (size_t index = 0; index < 4; ++index) {
      text += index <= group.size() ? k_base64_digits[bits >> (18 - 6 * index) & 63U] : '=';
    }
  }
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes;
  size_t bits = 0;
  size_t held = 0;
  for (const char character : text) {
    if (const size_t digit = k_base64_digits.find(character); digit != std::string_view::npos) {
      bits = bits << 6U | digit;
      held += 6;
    }
    if (held >= 8) {
      held -= 8;
      bytes += static_cast<char>(bits >> held);
    }
  }
  return bytes;
}

std::string decode_percents(std::string_view url) {
  std::string decoded;
  for (size_t at = 0; at < url.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = url.data() + at + 1;
    const bool escaped =
        url[at] == '%' && at + 2 < url.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : url[at];
    at += escaped ? 2 : 0;
  }
  return decoded;
}

std::string folder_of_entry(std::string_view entry) {
  return std::string(entry.substr(0, entry.rfind('/') + 1));
}

std::string resolve_url(std::string_view from, std::string_view url) {
  const std::string path = decode_percents(trim(url.substr(0, url.find_first_of("#?"))));
  if (path.empty()) {
    return std::string(from);
  }
  const std::string whole = path.starts_with('/') ? path : folder_of_entry(from) + path;
  std::vector<std::string> parts;
  for (const std::string_view part : split(whole, '/')) {
    if (part == ".." && !parts.empty()) {
      parts.pop_back();
    } else if (!part.empty() && part != "." && part != "..") {
      parts.emplace_back(part);
    }
  }
  return join(parts, "/");
}

}  // namespace tomeglot
