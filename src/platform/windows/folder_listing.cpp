#include <dirent.h>

#include <cerrno>

#include "platform/windows/win32.hpp"

// std::filesystem lists a folder with these three functions. mingw's own find nothing in a folder whose path has over
// 260 characters, so a project there would seem to have no backups. The linker takes ours in their place.
namespace {

struct FolderListing {
  HANDLE search = INVALID_HANDLE_VALUE;
  WIN32_FIND_DATAW next{};
  bool has_next = false;
  _wdirent entry{};
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" _WDIR* _wopendir(const wchar_t* folder) {
  const DWORD attributes = ::GetFileAttributesW(folder);
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
    errno = attributes == INVALID_FILE_ATTRIBUTES ? ENOENT : ENOTDIR;  // by which fs::remove_all knows a file
    return nullptr;
  }
  auto listing = std::make_unique<FolderListing>();
  listing->search = ::FindFirstFileW((std::filesystem::path(folder) / "*").c_str(), &listing->next);
  listing->has_next = listing->search != INVALID_HANDLE_VALUE;
  // The root of an empty drive has no "." to find.
  if (!listing->has_next && ::GetLastError() != ERROR_FILE_NOT_FOUND) {
    errno = EACCES;
    return nullptr;
  }
  return reinterpret_cast<_WDIR*>(listing.release());
}

extern "C" _wdirent* _wreaddir(_WDIR* folder) {
  auto& listing = *reinterpret_cast<FolderListing*>(folder);
  if (!listing.has_next) {
    return nullptr;
  }
  ::lstrcpynW(listing.entry.d_name, listing.next.cFileName, MAX_PATH);
  listing.has_next = ::FindNextFileW(listing.search, &listing.next) != 0;
  return &listing.entry;
}

extern "C" int _wclosedir(_WDIR* folder) {
  const std::unique_ptr<FolderListing> listing(reinterpret_cast<FolderListing*>(folder));
  ::FindClose(listing->search);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
