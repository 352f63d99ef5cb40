// The libFuzzer targets of the parsers of books. FUZZED_PARSER names the one that is built.
//
// A book that is read is also written, in place and converted, and what is XML must come out well-formed.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>

#include "book/pseudo.hpp"
#include "book/typesetting.hpp"
#include "formats/book_files.hpp"
#include "formats/import/pdf/paragraphs.hpp"
#include "formats/readers.hpp"
#include "formats/recognition.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::vector<std::string> xml_parts_of(const std::string& bytes) {
  if (!bytes.starts_with("PK")) {
    return {bytes};
  }
  std::vector<std::string> parts;
  const ZipArchive archive(bytes, "the output");
  for (const std::string& entry : archive.entries()) {
    if (is_one_of(extension_of(entry), ".opf .xhtml .xml")) {
      parts.push_back(archive.read(entry).value_or(""));
    }
  }
  return parts;
}

/// A part that has nothing to translate keeps its bytes, sound or not. `untranslated` gives the book with all its parts
/// so.
void require_well_formed(const std::string& bytes, const std::function<std::string()>& untranslated = {}) {
  for (const std::string& part : xml_parts_of(bytes)) {
    try {
      parse_xml(part, "the output");
    } catch (const NotWellFormed& error) {
      if (!untranslated || std::ranges::count(xml_parts_of(untranslated()), part) == 0) {
        fmt::print(stderr, "{}\n{}\n", error.what(), part);
        std::abort();
      }
    }
  }
}

void exercise(const Document& document, uint64_t choice) {
  static const std::array languages{Language::parse("ru").value(), Language::parse("ar").value(),
                                    Language::parse("fr").value()};
  static const Language source = Language::parse("ja").value();  // whose style sheets are turned
  const Language& target = languages.at(choice % 3);
  Edition edition{pseudo_translate(document.book(), target), {source, target}, choice / 3 % 2 == 0, "Title"};
  typeset_all(edition.translations, document.book(), typography_of(target));
  const std::string in_place = document.write(edition);
  if (document.format() < Format::text) {
    require_well_formed(in_place, [&] {
      return document.write({Translations(edition.translations.size()), edition.languages, false, "Title"});
    });
  }
  // Packing is slow, so most inputs go to text.
  constexpr std::array k_packed{Format::epub, Format::fb2, Format::docx};
  const size_t turn = choice / 6 % 12;
  const Format format = turn < k_packed.size() ? k_packed.at(turn) : Format::text;
  if (format != document.format()) {
    const std::string converted = write_document(document, edition, format).bytes;
    format == Format::text ? void() : require_well_formed(converted);
  }
}

/// The input is one part of the archive, as a fuzzer cannot get past checksums.
std::string around(std::string_view parser, const std::string& part) {
  if (parser == "docx") {
    return pack_zip(std::vector<ZipEntry>{{"word/document.xml", part}});
  }
  const bool is_package = contains(part, "<package");
  return pack_zip(std::vector<ZipEntry>{
      {"META-INF/container.xml", "<container><rootfile full-path='book.opf'/></container>"},
      {"book.opf", is_package
                       ? part
                       : "<package><item id='a' href='a.xhtml' media-type='text/html'/><itemref idref='a'/></package>"},
      {"a.xhtml", is_package ? "<html><body><h1>The Storm</h1></body></html>" : part}});
}

void fuzz(std::string_view parser, const std::string& input) {
  const uint64_t choice = stable_hash(input);
  if (parser == "pdf") {
    std::vector<pdf::Page> pages = pdf::read_words(input);
    pdf::read_looks(input, pages);
    pdf::turn_vertical_pages(pages);
    pdf::PrintedText text = pdf::read_lines(pages);
    pdf::drop_running_heads(text);
    pdf::blocks_of(text, pages);
  } else if (parser == "docx" || parser == "epub") {
    const std::string archive = around(parser, input);
    exercise(*(parser == "docx" ? read_docx : read_epub)(archive, "book"), choice);
  } else if (parser == "fb2" || parser == "html") {
    exercise(*(parser == "fb2" ? read_fb2 : read_html)(input, "book", "UTF-8"), choice);
  } else {
    exercise(*(parser == "markdown" ? read_markdown : read_plain_text)(input, "book", "UTF-8"), choice);
  }
}

}  // namespace
}  // namespace tomeglot

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it so
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    tomeglot::fuzz(FUZZED_PARSER, std::string(reinterpret_cast<const char*>(data), size));
  } catch (const tomeglot::InputError&) {
    return 0;
  }
  return 0;
}
