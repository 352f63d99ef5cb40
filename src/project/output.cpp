#include "project/output.hpp"

#include <algorithm>

#include "book/pseudo.hpp"
#include "book/typesetting.hpp"
#include "project/credits.hpp"
#include "project/project.hpp"
#include "project/remembered_settings.hpp"
#include "project/set_aside.hpp"

namespace tomeglot {
namespace {

/// The dot in a folder's name starts no extension.
fs::path name_of_book(const fs::path& path) {
  return fs::is_directory(path) && extension_of(path) != ".epub" ? path : without_extension(path);
}

fs::path beside(const fs::path& book, const Language& language, std::string_view ending) {
  return name_of_book(named_path(book)) += to_path(fmt::format(".{}{}", language.tag, ending));
}

void refuse_overwriting(const fs::path& output, const fs::path& source) {
  if (is_same_file(output, source)) {
    throw InputError("{}: this is the source, which is never overwritten. Name another output file", path_text(output));
  }
  if (lies_within(output, source)) {
    throw InputError("{}: the next run would take it for a chapter. Name a file outside {}", path_text(output),
                     path_text(source));
  }
}

/// `original` is where the user keeps the book, and so the pictures of a page.
Edition edition_of(const Source& source, const fs::path& original, Edition edition, const OutputOptions& options) {
  if (const auto typography = options.typography_for(edition.languages.target)) {
    typeset_all(edition.translations, source.book(), *typography);
  }
  edition.bilingual = options.bilingual;
  edition.layout = options.layout;
  edition.chapters = options.chapters;
  edition.name = path_text(name_of_book(original).filename());
  edition.read_sibling = reader_within(absolute_path(original).parent_path());
  return edition;
}

std::string make_book(const Source& source, const Edition& edition, const fs::path& output, Remarks& remarks) {
  WrittenBook book = write_document(*source.document, edition, format_named_by(output).value());
  if (book.pictures_left_out > 0) {
    remarks.push_back(fmt::format("{}: alt text stands in for {}, missing from the book or not PNG, JPEG, GIF or SVG",
                                  path_text(output), count_of(book.pictures_left_out, "picture")));
  }
  return std::move(book.bytes);
}

fs::path original_of(Project& project, const Source& source) {
  const std::string stored = project.store().property(Property::source_path);
  return stored.empty() ? source.path : to_path(stored);
}

/// What is there already is kept under another name, unless `is_ours` says that nothing would be lost.
template <typename IsOurs>
void replace_output(const fs::path& output, std::string_view bytes, IsOurs is_ours, Remarks& remarks) {
  if (fs::exists(output) && fs::file_size(output) > 0 && !is_ours(read_file(output, 2 * k_largest_book))) {
    remarks.push_back(
        fmt::format("{} had other content, which is kept as {}", path_text(output), path_text(set_aside(output))));
  }
  write_file_atomically(output, bytes);
}

}  // namespace

fs::path default_project(const fs::path& book, const Language& target) {
  return beside(book, target, ".tomeglot");
}

fs::path default_output(const fs::path& book, const Source& source, const Language& target,
                        const OutputOptions& options) {
  return beside(book, target,
                fmt::format("{}{}{}", options.pseudo ? ".pseudo" : "", options.bilingual ? ".bilingual" : "",
                            options.extension.empty() ? source.document->extension() : options.extension));
}

std::string formats_for(const Source& source) {
  const Format own = source.document->format();
  return fmt::format("{}.epub, .fb2, .fb2.zip, .docx or .txt",
                     can_write(own, Format::epub) ? "" : fmt::format("{}, ", k_extensions[own]));
}

void check_output(const fs::path& output, const Source& source) {
  refuse_overwriting(output, source.path);
  if (const auto wanted = format_named_by(output); !wanted || !can_write(*wanted, source.document->format())) {
    throw InputError("{}: the extension picks the format, and this book can be written as {}", path_text(output),
                     formats_for(source));
  }
  require_writable(output);
}

void check_layout(const fs::path& output, const OutputOptions& options) {
  const Format format = format_named_by(output).value_or(Format::epub);
  if (options.bilingual && options.layout == BilingualLayout::columns &&
      (format == Format::text || format == Format::markdown)) {
    throw InputError("a {} file cannot have two columns. Write .epub, .fb2 or .docx", k_extensions[format]);
  }
  if (options.chapters && !can_write(format, Format::epub)) {
    throw InputError("a {} file is only written whole. For some of its chapters, write .epub, .fb2, .docx or .txt",
                     k_extensions[format]);
  }
}

void refuse_overwriting(const fs::path& output, const Source& source, Project& project) {
  refuse_overwriting(output, project.folder() / to_path(source.name_of_copy()));
  refuse_overwriting(output, original_of(project, source));
}

void check_output(const fs::path& output, const Source& source, Project& project) {
  refuse_overwriting(output, source, project);
  check_output(output, source);
}

Edition edition_of(Project& project, const Source& source, Translations translations, Translations edits,
                   const OutputOptions& options) {
  Edition edition =
      edition_of(source, original_of(project, source), {std::move(translations), project.require_languages()}, options);
  for (size_t index = 0; index < edits.size(); ++index) {
    if (edits[index]) {
      edition.translations[index] = std::move(edits[index]);
    }
  }
  return edition;
}

void write_output(Project& project, const fs::path& output, std::string_view bytes, Remarks& remarks) {
  Store& store = project.store();
  // Noted first, so that no crash can leave a file of ours that we do not know. One that is not noted is merely kept.
  store.try_transaction([&] { store.set_property(Property::output, "", fingerprint(bytes)); });
  replace_output(
      output, bytes, [&](std::string_view old) { return store.has_property(Property::output, fingerprint(old)); },
      remarks);
}

Remarks write_book(Project& project, const Source& source, const fs::path& output, const OutputOptions& options) {
  check_layout(output, options);
  Translations translations(source.unit_ids.size());
  Translations edits(source.unit_ids.size());
  std::map<UnitId, Revision> current = project.store().current_revisions();
  for (size_t index = 0; index < source.unit_ids.size(); ++index) {
    if (const auto found = current.find(source.unit_ids[index]);
        found != current.end() && source.book().units[index].skipped.empty()) {
      translations[index] = std::move(found->second.text);
      edits[index] = found->second.stage == k_edit_stage ? translations[index] : std::nullopt;
    }
  }
  Edition edition = edition_of(project, source, std::move(translations), std::move(edits), options);
  if (is_fb2(output)) {
    edition.credits = credits_of(project, source, options);
  }
  Remarks remarks;
  write_output(project, output, make_book(source, edition, output, remarks), remarks);
  return remarks;
}

OutputOptions remembered_output_options(Project& project) {
  return OutputOptions::from_typography_lines(project.store().property(Property::typography));
}

std::set<int> chapters_to_write(Project& project, const ChapterSelection& selection, bool only_finished) {
  const std::set<Stage> left_out = remembered_settings(project).stages_left_out;
  const auto is_finished = [&](const Segment& segment) {
    return segment.step == Step::done ||
           (segment.step >= Step::drafted && segment.step < Step::done && left_out.contains(stage_of(segment.step)));
  };
  std::set<int> chapters;
  std::set<int> open;
  for (const StoredUnit& unit : project.store().units()) {
    if (selection.contains(unit.chapter) && unit.role != UnitRole::label) {
      chapters.insert(unit.chapter);
    }
    if (only_finished && unit.skipped.empty() && !unit.translation) {
      open.insert(unit.chapter);
    }
  }
  for (const Chunk& chunk : only_finished ? project.store().chunks() : std::vector<Chunk>()) {
    if (!std::ranges::all_of(chunk.segments, is_finished)) {
      open.insert(chunk.chapter);
    }
  }
  if (chapters.empty()) {
    throw InputError("none of these chapters has text of its own. The book has {}",
                     count_of(project.store().chapter_titles().size(), "chapter"));
  }
  std::erase_if(chapters, [&](int chapter) { return open.contains(chapter); });
  if (chapters.empty()) {
    throw InputError("no {}chapter is finished yet", selection.ranges.empty() ? "" : "such ");
  }
  return chapters;
}

PseudoBook write_pseudo_book(const Source& source, fs::path output, const Settings& settings) {
  const Language& target = target_language(settings);
  const bool is_named = !output.empty();
  output = is_named ? output : default_output(source.path, source, target, settings.output);
  check_output(output, source);
  check_layout(output, settings.output);
  check_chapters(source, settings.pipeline.chapters);

  const Book& book = source.book();
  // No model has to be told the language, so one that is unknown or the same is no obstacle.
  PseudoBook result{output, {settings.from ? *settings.from : language_of_text(book).value_or(target), target}};
  Translations translations = pseudo_translate(book, target);
  for (size_t index = 0; index < book.units.size(); ++index) {
    if (!settings.pipeline.chapters.contains(book.units[index].chapter)) {
      translations[index].reset();
    }
    result.translated += translations[index] ? 1 : 0;
    result.skipped += book.units[index].skipped.empty() ? 0 : 1;
  }
  const std::string bytes =
      make_book(source, edition_of(source, source.path, {std::move(translations), result.languages}, settings.output),
                output, result.remarks);
  replace_output(output, bytes, [&](std::string_view old) { return !is_named || old == bytes; }, result.remarks);
  return result;
}

}  // namespace tomeglot
