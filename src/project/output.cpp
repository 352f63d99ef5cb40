#include "project/output.hpp"

#include "book/pseudo.hpp"
#include "project/project.hpp"
#include "project/set_aside.hpp"
#include "util/hash.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_typography_fact = "typography";

fs::path beside(const Source& source, const Language& language, std::string_view ending) {
  return fs::path(source.path).replace_extension(fmt::format(".{}{}", language.tag, ending));
}

void refuse_overwriting(const fs::path& output, const fs::path& source) {
  if (is_same_file(output, source)) {
    throw InputError("{}: this is the source, which is never overwritten. Name another output file", output.string());
  }
}

std::string output_fact(std::string_view bytes) {
  return fmt::format("output {:016x}", stable_hash(bytes));
}

/// What is there already is kept under another name, unless `is_ours` says that nothing would be lost.
template <typename IsOurs>
void replace_output(const fs::path& output, std::string_view bytes, IsOurs is_ours, Remarks& remarks) {
  if (fs::exists(output) && fs::file_size(output) > 0 && !is_ours(read_file(output, 2 * k_largest_book))) {
    remarks.push_back(
        fmt::format("{} had other content, which is kept as {}", output.string(), set_aside(output).string()));
  }
  write_file_atomically(output, bytes);
}

}  // namespace

fs::path default_project(const Source& source, const Language& target) {
  return beside(source, target, ".tomeglot");
}

fs::path default_output(const Source& source, const Language& target, const OutputOptions& options) {
  return beside(source, target,
                fmt::format("{}{}{}", options.pseudo ? ".pseudo" : "", options.bilingual ? ".bilingual" : "",
                            source.document->extension()));
}

void check_output(const fs::path& output, const Source& source) {
  refuse_overwriting(output, source.path);
  if (extension_of(output) != source.document->extension()) {
    throw InputError("{}: this book can only be written as {}", output.string(), source.document->extension());
  }
  require_writable(output);
}

void check_output(const fs::path& output, const Source& source, Project& project) {
  refuse_overwriting(output, project.folder() / source.name_of_copy());
  refuse_overwriting(output, project.store().fact("source_path").value_or(source.path));
  check_output(output, source);
}

Remarks write_book(Project& project, const Source& source, const fs::path& output, const OutputOptions& /*options*/) {
  Store& store = project.store();
  Remarks remarks;
  const std::string bytes =
      source.document->write(store.translations_for(source.book()), project.require_languages().target);
  // Noted first, so that no crash can leave a file of ours that we do not know.
  store.set_fact(output_fact(bytes), "");
  replace_output(
      output, bytes, [&](std::string_view old) { return store.fact(output_fact(old)).has_value(); }, remarks);
  return remarks;
}

void remember_output_options(Project& project, const OutputOptions& options) {
  std::string lines;
  for (const auto& [key, value] : options.typography) {
    lines += fmt::format("{}={}\n", key, value);
  }
  project.store().set_fact(k_typography_fact, lines);
}

OutputOptions remembered_output_options(Project& project) {
  OutputOptions options;
  const std::string lines = project.store().fact(k_typography_fact).value_or("");
  for (const std::string_view line : split_lines(lines)) {
    options.typography.emplace(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
  }
  return options;
}

PseudoBook write_pseudo_book(const Source& source, fs::path output, const Settings& settings) {
  const Language& target = target_language(settings);
  const bool is_named = !output.empty();
  output = is_named ? output : default_output(source, target, settings.output);
  check_output(output, source);
  check_chapters(source, settings.pipeline.chapters);

  const Book& book = source.book();
  PseudoBook result{output, languages_of(source, settings)};
  Translations translations = pseudo_translate(book, target);
  for (size_t index = 0; index < book.units.size(); ++index) {
    if (!settings.pipeline.chapters.contains(book.units[index].chapter)) {
      translations[index].reset();
    }
    result.translated += translations[index] ? 1 : 0;
    result.skipped += book.units[index].skipped.empty() ? 0 : 1;
  }
  const std::string bytes = source.document->write(translations, target);
  replace_output(output, bytes, [&](std::string_view old) { return !is_named || old == bytes; }, result.remarks);
  return result;
}

}  // namespace tomeglot
