#include "container/zip.hpp"

#include <zip.h>

#include <cstdlib>

#include "util/error.hpp"
#include "util/files.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_expansion_limit = 256 * k_mebibyte;

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

/// The source gets a copy to own. When libzip 1.7 rewrites an archive, it can free a buffer that it only borrowed.
Source source_over(std::string_view bytes) {
  auto* copy = static_cast<char*>(std::malloc(bytes.size() + 1));
  if (copy == nullptr) {
    throw std::bad_alloc();
  }
  bytes.copy(copy, bytes.size());
  return {zip_source_buffer_create(copy, bytes.size(), 1, nullptr), zip_source_free};
}

/// The archive takes its own reference to the source.
zip_t* open_archive(const Source& source, const std::string& name) {
  zip_error_t error;
  zip_error_init(&error);
  zip_t* archive = zip_open_from_source(source.get(), 0, &error);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive == nullptr) {
    throw InputError("{}: the archive is damaged, or its download was cut off ({})", name, cause);
  }
  zip_source_keep(source.get());
  return archive;
}

bool replace_entry(zip_t* archive, const std::string& entry, std::string_view content) {
  zip_stat_t status;
  Source source = source_over(content);
  if (zip_stat(archive, entry.c_str(), 0, &status) != 0 ||
      zip_file_replace(archive, status.index, source.get(), 0) != 0) {
    return false;
  }
  std::ignore = source.release();  // the archive owns it now
  return zip_file_set_mtime(archive, status.index, status.mtime, 0) == 0;
}

}  // namespace

ZipArchive::ZipArchive(std::string bytes, std::string name)
    : m_bytes(std::move(bytes)), m_name(std::move(name)), m_archive(open_archive(source_over(m_bytes), m_name)) {}

ZipArchive::~ZipArchive() {
  zip_discard(m_archive);
}

bool ZipArchive::contains(const std::string& entry) const {
  return zip_name_locate(m_archive, entry.c_str(), 0) >= 0;
}

std::optional<std::string> ZipArchive::read(const std::string& entry) {
  zip_stat_t status;
  if (zip_stat(m_archive, entry.c_str(), 0, &status) != 0) {
    return std::nullopt;
  }
  if (status.size > k_expansion_limit - m_expanded) {
    throw InputError("{}: {}: the book's text expands past the limit of {} MiB", m_name, entry,
                     k_expansion_limit / k_mebibyte);
  }
  m_expanded += status.size;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(m_archive, status.index, 0),
                                                                zip_fclose);
  if (!file) {
    throw InputError("{}: {}: cannot unpack it: {}", m_name, entry, zip_strerror(m_archive));
  }
  // The checksum is tested only by a read that reaches the end.
  std::string content(status.size, '\0');
  char beyond = 0;
  if (zip_fread(file.get(), content.data(), content.size()) != std::ssize(content) ||
      zip_fread(file.get(), &beyond, 1) != 0) {
    throw InputError("{}: {}: this entry is damaged", m_name, entry);
  }
  return content;
}

std::string ZipArchive::rewritten(const std::map<std::string, std::string>& replacements) const {
  const Source source = source_over(m_bytes);
  zip_t* archive = open_archive(source, m_name);
  bool sound = true;
  for (const auto& [entry, content] : replacements) {
    sound = sound && replace_entry(archive, entry, content);
  }
  if (!sound || zip_close(archive) != 0) {
    const std::string cause = zip_strerror(archive);
    zip_discard(archive);
    throw Error("{}: cannot pack the translation: {}", m_name, cause);
  }
  zip_stat_t status;
  if (zip_source_stat(source.get(), &status) != 0 || zip_source_open(source.get()) != 0) {
    throw Error("{}: cannot pack the translation", m_name);
  }
  std::string bytes(status.size, '\0');
  sound = zip_source_read(source.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
  zip_source_close(source.get());
  if (!sound) {
    throw Error("{}: cannot pack the translation", m_name);
  }
  return bytes;
}

}  // namespace tomeglot
