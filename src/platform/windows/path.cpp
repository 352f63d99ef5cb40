#include "platform/path.hpp"

#include <algorithm>

#include "platform/windows/win32.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The prefix lifts the limit on length, which `prepare_process` has done anyway, and std::filesystem cannot read it.
fs::path without_long_prefix(const std::wstring& path) {
  constexpr std::wstring_view k_of_share = LR"(\\?\UNC\)";
  constexpr std::wstring_view k_of_drive = LR"(\\?\)";
  return path.starts_with(k_of_share) ? LR"(\\)" + path.substr(k_of_share.size())
                                      : path.substr(path.starts_with(k_of_drive) ? k_of_drive.size() : 0);
}

/// Whatever extension follows it.
bool names_a_device(std::string_view stem) {
  const std::string name = ascii_lower(stem.substr(0, stem.find_last_not_of(' ') + 1));
  return is_one_of(name, "con prn aux nul conin$ conout$") ||
         ((name.starts_with("com") || name.starts_with("lpt")) && is_one_of(name.substr(3), "1 2 3 4 5 6 7 8 9 ¹ ² ³"));
}

}  // namespace

std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), bytes.data(),
                                     static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

fs::path to_path(std::string_view text) {
  return without_long_prefix(widen(replace_all(text, "/", "\\")));
}

std::string path_text(const fs::path& path) {
  return replace_all(narrow(path.native()), "\\", "/");
}

std::string native_text(const fs::path& path) {
  return replace_all(narrow(path.native()), "/", "\\");
}

fs::path absolute_path(const fs::path& path) {
  const std::wstring whole =
      text_from([&](wchar_t* text, DWORD size) { return ::GetFullPathNameW(path.c_str(), size, text, nullptr); });
  return whole.empty() ? path : fs::path(whole);
}

fs::path real_path(const fs::path& path) {
  fs::path whole = absolute_path(path);
  if (const Descriptor file(whole, 0); file.is_open()) {
    const std::wstring real = text_from([&](wchar_t* text, DWORD size) {
      return ::GetFinalPathNameByHandleW(file.handle(), text, size, FILE_NAME_NORMALIZED);
    });
    whole = real.empty() ? whole : without_long_prefix(real);  // some virtual drives cannot tell
    return whole.has_filename() ? whole : whole.parent_path();
  }
  // What is left of a share that cannot be reached is no local folder.
  const bool is_server = whole.native().starts_with(LR"(\\)") && !whole.parent_path().has_relative_path();
  return whole.has_relative_path() && whole.has_parent_path() && !is_server
             ? real_path(whole.parent_path()) / whole.filename()
             : whole;
}

bool is_of_another_system(std::string_view path) {
  return path.starts_with('/') && !path.starts_with("//");
}

std::string allowed_name(std::string_view name) {
  std::string allowed(name.substr(0, name.find_last_not_of(". ") + 1));
  std::ranges::replace_if(
      allowed, [](char c) { return static_cast<unsigned char>(c) < ' ' || contains(R"(<>:"/\|?*)", {&c, 1}); }, '_');
  const size_t stem_end = std::min(allowed.find('.'), allowed.size());
  return names_a_device(std::string_view(allowed).substr(0, stem_end)) ? allowed.insert(stem_end, "_") : allowed;
}

}  // namespace tomeglot
