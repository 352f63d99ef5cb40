#include <algorithm>
#include <set>

#include "container/codecs.hpp"
#include "formats/book_files.hpp"
#include "formats/import/chapter_files.hpp"
#include "formats/import/importers.hpp"
#include "formats/import/lost_words.hpp"
#include "formats/import/shown_text.hpp"
#include "formats/recognition.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

void renumber(Block& block, const Manuscript& before) {
  const std::string prefix = fmt::format("part{}-", before.chapters.size());
  block.id = block.id.empty() ? "" : prefix + block.id;
  for (Inline& each : block.inlines) {
    if (each.kind == Inline::Kind::picture) {
      each.index += before.pictures.size();
    } else if (each.kind == Inline::Kind::note_mark) {
      each.index += before.notes.size();
    } else if (each.link.starts_with('#')) {
      each.link.insert(1, prefix);
      each.index += before.chapters.size();
    }
  }
}

/// A file with no heading gets its name as one.
void append_part(Manuscript& book, Manuscript part, const std::string& path) {
  if (!part.chapters.empty() && std::ranges::none_of(part.chapters[0], &Block::level)) {
    part.chapters[0].insert(
        part.chapters[0].begin(),
        Block{.kind = Block::Kind::heading,
              .level = 2,
              .inlines = {{.text = tidy_line(path_text(to_path(stem_of_entry(path)).filename()))}}});
  }
  for_each_block(part, [&](Block& block) { renumber(block, book); });
  book.pictures_left_out += part.pictures_left_out;
  book.authors = book.authors.empty() ? part.authors : book.authors;
  std::ranges::move(part.chapters, std::back_inserter(book.chapters));
  std::ranges::move(part.notes, std::back_inserter(book.notes));
  std::ranges::move(part.pictures, std::back_inserter(book.pictures));
}

std::string all_text_of(const Manuscript& part) {
  std::string text;
  for_each_block(part, [&](const Block& block) {
    std::string readings;
    for (const Inline& each : block.inlines) {
      text += each.kind == Inline::Kind::text ? each.text : " " + each.text + " ";
      readings += each.reading;
    }
    text += " " + readings + " ";
  });
  return text;
}

SourceRemark remark_on_unused(const FileTree& files, const std::vector<std::string>& paths) {
  return {fmt::format("{}: passed over {}, neither a chapter nor a picture in one: {}", path_text(files.name),
                      count_of(paths.size(), "file"), join(paths, ", ", tidy_line))};
}

LoadedBook join_chapters(const FileTree& files, ChapterFiles found, const std::string& title,
                         std::string_view encoding) {
  Manuscript book{.title = tidy_line(title), .uuid = uuid_for(title), .languages = undetermined_languages()};
  std::vector<SourceRemark> remarks;
  std::set<std::string> pictures;
  for (const auto& [path, bytes] : found.chapters) {
    const fs::path file = files.name / to_path(path);
    const auto remark = [&](std::string_view message, bool is_loss) {
      remarks.push_back({fmt::format("{}: {}", tidy_line(path_text(file)), message), is_loss});
    };
    if (is_blank(bytes)) {
      remark("passed over, as it is empty", false);
      continue;
    }
    const auto document = open_document(bytes, file, encoding);
    const std::string folder = folder_of_entry(path);
    const Edition source{
        .translations = Translations(document->book().units.size()),
        .languages = book.languages,
        .read_sibling = [&](const std::string& url) { return files.read(*pictures.insert(folder + url).first); }};
    Manuscript part = document->manuscript(source);
    // With no translations, a page is written as it came, but in UTF-8.
    const Format format = document->format();
    const std::string shown =
        shown_text(format == Format::html ? document->write(source) : bytes, file, format, encoding);
    const auto lost = lost_words(shown, all_text_of(part), false);  // notes and lists are numbered anew
    if (!lost.empty()) {
      remark(describe_loss(lost), true);
    } else if (part.chapters.empty()) {
      remark("passed over, as it has no text", false);
    }
    append_part(book, std::move(part), path);
  }
  if (book.chapters.empty()) {
    throw InputError("{}: no chapters were found in it. They may be text, Markdown, HTML, DOCX, FB2 or EPUB files",
                     path_text(files.name));
  }
  std::erase_if(found.others, [&](const std::string& path) { return pictures.contains(path); });
  if (!found.others.empty()) {
    remarks.push_back(remark_on_unused(files, found.others));
  }
  if (book.pictures_left_out > 0) {
    remarks.push_back({fmt::format("{}: alt text stands in for {} that could not be read", path_text(files.name),
                                   count_of(book.pictures_left_out, "picture"))});
  }
  return {manuscript_as_epub(book), std::move(remarks)};
}

/// The only book among the files is translated in place, which keeps more of it than joining would.
LoadedBook take_only_book(const FileTree& files, ChapterFiles found) {
  LoadedBook book{std::move(found.chapters[0].bytes)};
  if (!found.others.empty()) {
    book.remarks.push_back(remark_on_unused(files, found.others));
  }
  return book;
}

}  // namespace

LoadedBook import_folder(const fs::path& folder, std::string_view encoding) {
  FileTree files{folder, {}, reader_within(folder)};
  size_t entries = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (++entries > k_most_entries) {
      throw InputError("{}: the folder has more entries than the limit of {}", path_text(folder), k_most_entries);
    }
    if (!entry.is_directory()) {
      files.paths.push_back(path_text(entry.path().lexically_relative(folder)));
    }
  }
  ChapterFiles found = find_chapter_files(files);
  return found.chapters.size() == 1 && found.has_unzipped_epub
             ? take_only_book(files, std::move(found))
             : join_chapters(files, std::move(found), path_text(real_path(folder).filename()), encoding);
}

LoadedBook import_archive(std::string_view bytes, const fs::path& name, std::string_view encoding) {
  const ZipArchive archive(bytes, path_text(name));
  const FileTree files{name, archive.entries(), [&](const std::string& path) { return archive.read(path); }};
  std::vector<std::string> texts = files.paths;
  std::erase_if(texts, std::not_fn(is_named_as_chapter));
  archive.require_room_for(texts);
  ChapterFiles found = find_chapter_files(files);
  const bool is_one_book =
      found.chapters.size() == 1 &&
      (found.has_unzipped_epub || is_one_of(extension_of(to_path(found.chapters[0].path)), ".docx .epub"));
  return is_one_book ? take_only_book(files, std::move(found))
                     : join_chapters(files, std::move(found), path_text(without_extension(name).filename()), encoding);
}

}  // namespace tomeglot
