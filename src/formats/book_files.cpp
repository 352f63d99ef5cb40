#include "formats/book_files.hpp"

#include "container/xml_entry.hpp"
#include "formats/import/importers.hpp"
#include "formats/readers.hpp"
#include "formats/recognition.hpp"

namespace tomeglot {
namespace {

std::string converted(const Manuscript& manuscript, Format format) {
  switch (format) {
    case Format::epub:
      return manuscript_as_epub(manuscript);
    case Format::fb2:
      return manuscript_as_fb2(manuscript);
    case Format::docx:
      return manuscript_as_docx(manuscript);
    default:
      return manuscript_as_text(manuscript);
  }
}

}  // namespace

LoadedBook load_book(const fs::path& path, std::string_view encoding) {
  if (fs::is_directory(path)) {
    return import_folder(path, encoding);
  }
  std::string bytes = read_file(path, k_largest_book);
  switch (recognise_content(bytes, path)) {
    case Content::pdf:
      return import_pdf(bytes, path);
    case Content::kindle:
      return import_kindle(bytes, path);
    case Content::zipped_chapters:
      return import_archive(bytes, path, encoding);
    default:
      return {std::move(bytes)};
  }
}

std::unique_ptr<Document> read_document(std::string_view bytes, const fs::path& name, std::string_view encoding) {
  auto document = open_document(bytes, name, encoding);
  if (!has_text(document->book())) {
    throw InputError("{}: no text to translate was found in it", path_text(name));
  }
  return document;
}

WrittenBook write_document(const Document& document, const Edition& edition, Format format) {
  const bool has_html = format == Format::epub || format == Format::html;
  const bool is_rebuilt = edition.chapters || (edition.has_columns() && !has_html);
  if (format == document.format() && !is_rebuilt) {
    return {document.write(edition)};
  }
  if (format == Format::zipped_fb2) {
    WrittenBook plain = write_document(document, edition, Format::fb2);
    const ZipEntry entry{fmt::format("{}.{}.fb2", edition.name, edition.languages.target.tag), std::move(plain.bytes)};
    return {pack_zip({&entry, 1}), plain.pictures_left_out};
  }
  if (format == Format::fb2 && document.format() == Format::zipped_fb2 && !is_rebuilt) {
    const std::string zipped = document.write(edition);
    const ZipArchive archive(zipped, edition.name);
    return {read_entry(archive, fb2_entry_of(archive))};
  }
  const Manuscript manuscript = document.manuscript(edition);
  return {converted(manuscript, format), format == Format::text ? 0 : manuscript.pictures_left_out};
}

ManuscriptBuilder::FileReader reader_within(const fs::path& folder) {
  return [folder](const std::string& path) -> std::optional<std::string> {
    std::error_code error;
    const fs::path file = folder / to_path(path);
    // Just to look at another machine's share would send it the user's Windows login.
    const bool is_elsewhere =
        to_path(path).has_root_path() && !path_text(to_path(path)).starts_with(path_text(absolute_path(folder) / ""));
    const bool is_fit = !is_elsewhere && lies_within(file, folder) && fs::is_regular_file(file, error) &&
                        fs::file_size(file, error) <= k_largest_text;
    return is_fit ? std::optional(read_file(file, k_largest_text)) : std::nullopt;
  };
}

}  // namespace tomeglot
