#include "rig/models/checksum.hpp"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

#include "platform/cancellation.hpp"
#include "platform/files.hpp"
#include "util/strings.hpp"

namespace tomeglot {

struct FileChecksum::State {
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

FileChecksum::FileChecksum(fs::path file) : m_file(std::move(file)), m_state(std::make_unique<State>()) {
  restart();
}

FileChecksum::~FileChecksum() = default;

void FileChecksum::restart() {
  EVP_DigestInit(m_state->context.get(), EVP_sha256());
  m_size = 0;
}

void FileChecksum::catch_up(const std::function<void(Bytes)>& progress) {
  const auto stream = open_to_read(m_file);
  if (!stream->seekg(m_size)) {
    throw Error("{}: cannot read it: {}", path_text(m_file), last_system_error());
  }
  std::string block(k_mebibyte, '\0');
  while (stream->read(block.data(), std::ssize(block)).gcount() > 0) {
    Cancellation().throw_if_cancelled();
    add({block.data(), static_cast<size_t>(stream->gcount())});
    if (progress) {
      progress(m_size);
    }
  }
  if (stream->bad()) {
    throw Error("{}: cannot read it: {}", path_text(m_file), last_system_error());
  }
}

void FileChecksum::add(std::string_view bytes) {
  EVP_DigestUpdate(m_state->context.get(), bytes.data(), bytes.size());
  m_size += std::ssize(bytes);
}

std::string FileChecksum::text() const {
  const State spent;
  EVP_MD_CTX_copy(spent.context.get(), m_state->context.get());
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
  EVP_DigestFinal(spent.context.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256_in(std::string_view etag) {
  const std::string digits = ascii_lower(trim(etag, "W/\" "));
  return is_hexadecimal(digits, 64) ? digits : "";
}

bool is_hexadecimal(std::string_view text, size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace tomeglot
