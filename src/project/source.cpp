#include "project/source.hpp"

#include <algorithm>

#include "book/sampling.hpp"
#include "text/language_guess.hpp"
#include "util/strings.hpp"

namespace tomeglot {

fs::path named_path(const fs::path& path) {
  const bool is_nameless = is_one_of(path_text(path.filename()), ". ..") || !path.has_filename();
  return is_nameless && fs::is_directory(path) ? real_path(path) : path;
}

std::set<int64_t> Source::scene_starts() const {
  std::set<int64_t> starts;
  const std::vector<Unit>& units = book().units;
  for (size_t index = 1; index < unit_ids.size(); ++index) {
    const Unit& last = units[index - 1];
    const bool follows_ornament = !last.skipped.empty() && last.codes.empty() && !has_letters(last.text);
    if (units[index].follows_rule || units[index].role == UnitRole::heading || follows_ornament) {
      starts.insert(unit_ids[index]);
    }
  }
  return starts;
}

Source read_source(const fs::path& path, const std::string& encoding) {
  LoadedBook loaded = load_book(path, encoding);
  Source source{named_path(path), std::move(loaded.bytes), encoding, std::move(loaded.remarks)};
  source.document = read_document(source.bytes, path, encoding);
  return source;
}

std::optional<Language> language_of_text(const Book& book) {
  constexpr size_t k_enough_to_tell = 300;
  std::vector<std::string_view> paragraphs;
  for (const Unit& unit : book.units) {
    if (unit.skipped.empty()) {
      paragraphs.emplace_back(unit.text);
    }
  }
  const std::string sample = sample_of(paragraphs);
  const auto declared = Language::parse(book.language);
  const auto guessed = Language::parse(guess_language(sample).code);
  const auto& language = declared && (!guessed || sample.size() < k_enough_to_tell) ? declared : guessed;
  return language ? Language::parse(language->code) : std::nullopt;
}

Language detect_language(const Source& source, const Language& target) {
  const auto language = language_of_text(source.book());
  if (!language) {
    throw InputError("{}: cannot tell its language. Name it with --from", path_text(source.path));
  }
  if (language->code == target.tag) {
    throw InputError("{}: this book seems to be in {} already. If it is not, name its language with --from",
                     path_text(source.path), target.name);
  }
  return *language;
}

const Language& target_language(const Settings& settings) {
  if (!settings.to) {
    throw InputError("name the language to translate into, as in --to ru");
  }
  return *settings.to;
}

LanguagePair languages_of(const Source& source, const Settings& settings) {
  const Language& target = target_language(settings);
  return {settings.from ? *settings.from : detect_language(source, target), target};
}

void check_chapters(const Source& source, const ChapterSelection& chapters) {
  const Book& book = source.book();
  if (std::ranges::none_of(book.units, [&](const Unit& unit) { return chapters.contains(unit.chapter); })) {
    throw InputError("{}: --chapters selects nothing, as the book has chapters 1 to {}. --dry-run lists them",
                     path_text(source.path), book.chapters.size());
  }
}

}  // namespace tomeglot
