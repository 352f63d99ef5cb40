#include "formats/import/converter.hpp"
#include "formats/import/importers.hpp"
#include "platform/system.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

/// Calibre would say the same, but only to those who have it, and under a page of traceback.
void refuse_unreadable_kindle(std::string_view bytes, const fs::path& name) {
  constexpr size_t k_record_count = 76;
  constexpr size_t k_record_table = 78;
  constexpr size_t k_encryption = 12;
  const auto number_at = [&](size_t at, size_t size) {
    if (at + size > bytes.size()) {
      throw InputError("{}: the file ends too soon. Was its download cut off?", path_text(name));
    }
    size_t number = 0;
    for (const char byte : bytes.substr(at, size)) {
      number = number << 8U | static_cast<unsigned char>(byte);
    }
    return number;
  };
  const size_t last_record = std::max<size_t>(number_at(k_record_count, 2), 1) - 1;
  number_at(number_at(k_record_table + 8 * last_record, 4), 0);
  if (number_at(number_at(k_record_table, 4) + k_encryption, 2) != 0) {
    throw InputError("{}: this Kindle book is encrypted. A book with DRM cannot be translated", path_text(name));
  }
}

}  // namespace

LoadedBook import_kindle(std::string_view bytes, const fs::path& name) {
  refuse_unreadable_kindle(bytes, name);
  const Conversion conversion(
      bytes, name, "book.mobi",
      fmt::format("It comes with Calibre: {}",
                  runs_on_windows() ? "winget install calibre.calibre" : "sudo apt install calibre"));
  return {conversion.run("ebook-convert", {}, "book.epub", {"--no-default-epub-cover"})};
}

}  // namespace tomeglot
