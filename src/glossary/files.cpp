#include "glossary/files.hpp"

#include "glossary/formats/formats.hpp"
#include "glossary/legibility.hpp"
#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// A glossary that was copied from a chat has one. Its lines stay, so that the others keep their numbers.
std::string without_fence(std::string_view text) {
  const std::string_view fenced = trim(text);
  if (!fenced.starts_with("```") || !fenced.ends_with("\n```")) {
    return std::string(text);
  }
  const size_t start = fenced.find('\n');
  return std::string(fenced.substr(start, fenced.size() - 3 - start));
}

GlossaryFile parse_text_glossary(std::string_view text, std::string_view name, std::string_view extension) {
  if (is_blank(text)) {
    return {};
  }
  if (extension == ".json" || starts_like_json(text)) {
    return parse_json_glossary(text, name, 1);
  }
  if (extension == ".csv" || has_csv_header(text)) {
    return parse_delimited_glossary(text, name);
  }
  return parse_plain_glossary(text, name, extension == ".dic");
}

/// Only UTF-16 has zeros.
Decoding decoding_of(std::string_view bytes, std::string_view text) {
  if (!find_invalid_utf8(bytes) || bytes.find('\0') != std::string_view::npos) {
    return Decoding::certain;
  }
  return count_characters(text) == bytes.size() ? Decoding::guessed_single_bytes : Decoding::guessed;
}

}  // namespace

GlossaryFile parse_glossary(std::string bytes, const fs::path& path, const GlossaryLanguages& languages) {
  const std::string name = path_text(path);
  const std::string extension = extension_of(path);
  if (bytes.starts_with("PK\x03\x04")) {
    return parse_xlsx_glossary(bytes, name);
  }
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError("{}: this is an old or encrypted Excel file. Save it as XLSX or CSV, with no password", name);
  }
  if (extension == ".tbx" || extension == ".xml" || without_bom(bytes).starts_with("<?xml")) {
    return parse_tbx_glossary(std::move(bytes), name, languages);
  }
  const std::string text = decode_text(bytes, name);
  GlossaryFile glossary = parse_text_glossary(without_fence(without_bom(text)), name, extension);
  require_legible(glossary.entries, languages, decoding_of(bytes, text), name);
  return glossary;
}

GlossaryFile read_glossary_file(const fs::path& path, const GlossaryLanguages& languages) {
  return parse_glossary(read_file(path, k_largest_glossary), path, languages);
}

std::vector<GlossaryEntry> read_glossary(const fs::path& path, const GlossaryLanguages& languages) {
  return read_glossary_file(path, languages).entries;
}

void check_glossary_output(const fs::path& path, const GlossaryLanguages& languages) {
  if (!is_one_of(extension_of(path), ".csv .dic .tbx")) {
    throw InputError("{}: a glossary is written as .csv, .dic or .tbx", path_text(path));
  }
  if (extension_of(path) == ".tbx" && (languages.source.empty() || languages.target.empty())) {
    throw InputError("{}: TBX states its languages. Name them with --from and --to", path_text(path));
  }
  require_writable(path);
}

std::vector<std::string> write_glossary(const fs::path& path, const std::vector<GlossaryEntry>& entries,
                                        const GlossaryLanguages& languages) {
  check_glossary_output(path, languages);
  std::vector<std::string> left_out;
  if (extension_of(path) == ".dic") {
    write_file_atomically(path, glossary_dic(entries, left_out));
  } else {
    write_file_atomically(path,
                          extension_of(path) == ".tbx" ? glossary_tbx(entries, languages) : glossary_csv(entries));
  }
  return left_out;
}

}  // namespace tomeglot
