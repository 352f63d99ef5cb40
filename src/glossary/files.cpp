#include "glossary/files.hpp"

#include "text/charset.hpp"
#include "util/error.hpp"

namespace tomeglot {

std::vector<GlossaryEntry> read_glossary(const fs::path& path) {
  const std::string name = path;
  std::string bytes = read_file(path, 16 * k_mebibyte);
  if (bytes.starts_with("PK\x03\x04")) {
    throw InputError("{}: this is a spreadsheet or an archive. Save the glossary as CSV", name);
  }
  const std::string text = decode_text(std::move(bytes), name);
  return extension_of(path) == ".dic" ? parse_dic_glossary(without_bom(text), name)
                                      : parse_csv_glossary(without_bom(text), name);
}

}  // namespace tomeglot
