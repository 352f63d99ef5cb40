#include "rig/install/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>

#include "platform/cancellation.hpp"
#include "platform/files.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Several times the largest build.
constexpr Bytes k_most_unpacked = 8 * k_gibibyte;

/// A backslash or a colon leads elsewhere on Windows.
bool is_plain_file_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find_first_of("/\\:") == std::string_view::npos &&
         allowed_name(name) == name;
}

/// libarchive only reads. We write the files ourselves, so that one rule decides where they may go.
class Unpacker : public NonCopyable {
 public:
  Unpacker(fs::path archive, fs::path folder) : m_archive(std::move(archive)), m_folder(std::move(folder)) {}

  void run() {
    if (m_is_zip) {
      archive_read_support_format_zip_streamable(m_reader.get());
    } else {
      archive_read_support_filter_gzip(m_reader.get());
      archive_read_support_format_tar(m_reader.get());
    }
    if (archive_read_open(m_reader.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) {
      fail_as_damaged();
    }
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(m_reader.get(), &entry);
      if (status == ARCHIVE_EOF) {
        return;
      }
      if (status != ARCHIVE_OK) {
        fail_as_damaged();
      }
      take(entry);
    }
  }

 private:
  static la_ssize_t supply(archive* /*reader*/, void* state, const void** bytes) {
    auto& self = *static_cast<Unpacker*>(state);
    *bytes = self.m_packed.data();
    return self.m_input->read(self.m_packed.data(), std::ssize(self.m_packed)).gcount();
  }

  static std::string_view or_empty(const char* text) { return text == nullptr ? "" : text; }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error("{}: {}. Nothing was installed", path_text(m_archive.filename()), cause);
  }

  [[noreturn]] void fail_as_damaged() const {
    fail(fmt::format("the archive is cut off or damaged ({})",
                     printable(or_empty(archive_error_string(m_reader.get())), "")));
  }

  [[noreturn]] void fail_to_write(const fs::path& file, const std::string& cause) const {
    fail(fmt::format("cannot write {}: {}", path_text(file), cause));
  }

  fs::path place_of(std::string_view name) const {
    const std::vector<std::string_view> parts =
        split(name.ends_with('/') ? name.substr(0, name.size() - 1) : name, '/');
    if (!std::ranges::all_of(parts, is_plain_file_name)) {
      fail(fmt::format("the path '{}' leads out of the archive's folder", printable(name, "")));
    }
    fs::path place = m_folder;
    for (const std::string_view part : std::span(parts).subspan(m_is_zip ? 0 : 1)) {
      place /= to_path(part);
    }
    return place;
  }

  void take(archive_entry* entry) {
    const std::string_view name = or_empty(archive_entry_pathname(entry));
    const fs::path place = place_of(name);
    const auto type = archive_entry_filetype(entry);
    const bool is_hard_link = archive_entry_hardlink(entry) != nullptr;
    if (type != AE_IFDIR && (place == m_folder || is_hard_link || (type != AE_IFREG && type != AE_IFLNK))) {
      fail(fmt::format("'{}' is not a file or a symbolic link inside the archive's folder", printable(name, "")));
    }
    std::error_code failed;
    fs::create_directories(type == AE_IFDIR ? place : place.parent_path(), failed);
    if (!failed && type != AE_IFDIR) {
      fs::remove(place, failed);  // or an earlier link of that name would be followed
    }
    if (!failed && type == AE_IFLNK) {
      const std::string_view target = or_empty(archive_entry_symlink(entry));
      if (!is_plain_file_name(target)) {
        fail(fmt::format("the link '{}' leads out of its folder, to '{}'", printable(name, ""), printable(target, "")));
      }
      fs::create_symlink(to_path(target), place, failed);
    } else if (!failed && type == AE_IFREG) {
      write(place);
      const auto may_run = static_cast<fs::perms>(archive_entry_perm(entry) & 0111U);
      fs::permissions(place, may_run, fs::perm_options::add, failed);
    }
    if (failed) {
      fail_to_write(place, failed.message());
    }
  }

  void write(const fs::path& file) {
    const GrowingFile growing(file);
    for (la_ssize_t count = 1; count > 0;) {
      Cancellation().throw_if_cancelled();
      count = archive_read_data(m_reader.get(), m_unpacked.data(), m_unpacked.size());
      if (count < 0) {
        fail_as_damaged();
      }
      m_written += count;
      if (m_written > k_most_unpacked) {
        fail(fmt::format("it holds more than {}", size_text(k_most_unpacked)));
      }
      if (!growing.append(std::string_view(m_unpacked).substr(0, count))) {
        fail_to_write(file, last_system_error());
      }
    }
    sync_file(file);
  }

  fs::path m_archive;
  fs::path m_folder;
  bool m_is_zip = extension_of(m_archive) == ".zip";
  std::unique_ptr<std::istream> m_input = open_to_read(m_archive);
  std::string m_packed = std::string(k_mebibyte, '\0');
  std::string m_unpacked = std::string(k_mebibyte, '\0');
  std::unique_ptr<archive, decltype(&archive_read_free)> m_reader{archive_read_new(), archive_read_free};
  Bytes m_written = 0;
};

}  // namespace

void unpack_archive(const fs::path& archive, const fs::path& folder) {
  Unpacker(archive, folder).run();
}

}  // namespace tomeglot
